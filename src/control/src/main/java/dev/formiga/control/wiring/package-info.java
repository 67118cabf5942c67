/** What a wiring file says: the topics and payloads of devices that speak their own MQTT. */
@NullMarked
package dev.formiga.control.wiring;

import org.jspecify.annotations.NullMarked;
