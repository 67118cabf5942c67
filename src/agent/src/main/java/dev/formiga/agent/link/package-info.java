/** One fleet's connection to an MQTT broker, which keeps itself up. */
@NullMarked
package dev.formiga.agent.link;

import org.jspecify.annotations.NullMarked;
