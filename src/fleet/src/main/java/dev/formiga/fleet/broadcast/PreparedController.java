package dev.formiga.fleet.broadcast;

import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.runtime.Controller;

/**
 * A controller with all that a broadcaster needs to switch to it between two frames.
 *
 * @param digest the prefix by which frames name it
 * @param period nanoseconds a step
 */
record PreparedController(Controller controller, long digest, long period, PayloadSource source) {}
