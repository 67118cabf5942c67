/** A fleet's connection to an MQTT broker, and its settings. */
@NullMarked
package dev.formiga.agent.link;

import org.jspecify.annotations.NullMarked;
