/** Arithmetic and loops that synthesis, filtering and simulation share. */
@NullMarked
package dev.formiga.control.compute;

import org.jspecify.annotations.NullMarked;
