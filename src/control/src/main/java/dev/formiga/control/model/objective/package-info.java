/** The kinds of objective. Each supplies its own checks, loss and figure. */
@NullMarked
package dev.formiga.control.model.objective;

import org.jspecify.annotations.NullMarked;
