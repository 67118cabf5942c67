/** Arithmetic on arrays and columns. */
@NullMarked
package dev.formiga.control.internal.numerics;

import org.jspecify.annotations.NullMarked;
