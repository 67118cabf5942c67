/** One noise-free step of a plant of equations at a single point, with its exact derivatives. */
@NullMarked
package dev.formiga.control.step;

import org.jspecify.annotations.NullMarked;
