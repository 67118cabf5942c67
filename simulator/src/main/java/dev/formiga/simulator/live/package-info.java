/** Fleets that a plant reaches through an MQTT broker, in real time. */
@NullMarked
package dev.formiga.simulator.live;

import org.jspecify.annotations.NullMarked;
