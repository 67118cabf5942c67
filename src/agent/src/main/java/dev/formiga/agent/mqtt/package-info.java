/** The MQTT client behind {@code Link}: sockets, reconnection and flow control. It is not API. */
@NullMarked
package dev.formiga.agent.mqtt;

import org.jspecify.annotations.NullMarked;
