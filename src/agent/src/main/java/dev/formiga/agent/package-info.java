/** Runs agents over a transport, such as MQTT. */
@NullMarked
package dev.formiga.agent;

import org.jspecify.annotations.NullMarked;
