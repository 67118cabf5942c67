/** A live fleet's latency and load, over a Mosquitto on loopback. */
@NullMarked
package dev.formiga.bench.fleet;

import org.jspecify.annotations.NullMarked;
