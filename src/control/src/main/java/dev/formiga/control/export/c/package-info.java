/** Writes a controller and an agent's whole duty cycle as one C99 header. */
@NullMarked
package dev.formiga.control.export.c;

import org.jspecify.annotations.NullMarked;
