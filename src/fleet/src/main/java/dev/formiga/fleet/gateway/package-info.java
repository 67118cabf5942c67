/** Runs agents for devices that speak their own MQTT, and passes on a meter's readings. */
@NullMarked
package dev.formiga.fleet.gateway;

import org.jspecify.annotations.NullMarked;
