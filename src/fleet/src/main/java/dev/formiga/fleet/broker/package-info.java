/** An MQTT broker in this process, for trials on one machine. */
@NullMarked
package dev.formiga.fleet.broker;

import org.jspecify.annotations.NullMarked;
