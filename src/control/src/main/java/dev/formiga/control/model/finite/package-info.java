/** Parts that serve any plant with finitely many states. */
@NullMarked
package dev.formiga.control.model.finite;

import org.jspecify.annotations.NullMarked;
