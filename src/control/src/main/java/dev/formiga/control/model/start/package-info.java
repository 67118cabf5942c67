/** The first state of a true plant of equations, with or without a grid. */
@NullMarked
package dev.formiga.control.model.start;

import org.jspecify.annotations.NullMarked;
