/**
 * The true plant and its sensors, drawn a block of points at a time, for filters and simulations.
 */
@NullMarked
package dev.formiga.control.dynamics;

import org.jspecify.annotations.NullMarked;
