/** Transition probabilities over finitely many states. */
@NullMarked
package dev.formiga.control.model.kernel;

import org.jspecify.annotations.NullMarked;
