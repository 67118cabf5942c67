/** Runs agents over MQTT. */
@NullMarked
package dev.formiga.agent;

import org.jspecify.annotations.NullMarked;
