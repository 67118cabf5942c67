/** A scenario's true plant, ready for filters and simulations to draw from. */
@NullMarked
package dev.formiga.control.sampling;

import org.jspecify.annotations.NullMarked;
