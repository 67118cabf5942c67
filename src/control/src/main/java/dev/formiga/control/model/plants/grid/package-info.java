/** Robots on a map. */
@NullMarked
package dev.formiga.control.model.plants.grid;

import org.jspecify.annotations.NullMarked;
