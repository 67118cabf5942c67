/** A scenario's expressions, with the place where each was written. */
@NullMarked
package dev.formiga.control.expr;

import org.jspecify.annotations.NullMarked;
