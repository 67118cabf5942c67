/** The broadcaster: one frame a step, failover, and the operator's stop, pause and start. */
@NullMarked
package dev.formiga.fleet.broadcast;

import org.jspecify.annotations.NullMarked;
