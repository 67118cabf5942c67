/** Writes a controller and an agent's whole duty cycle as one C99 header. */
@NullMarked
package dev.formiga.fleet.firmware;

import org.jspecify.annotations.NullMarked;
