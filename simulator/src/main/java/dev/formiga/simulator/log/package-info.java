/** Reads a broadcaster's log, and judges the real run by a scenario's requirements. */
@NullMarked
package dev.formiga.simulator.log;

import org.jspecify.annotations.NullMarked;
