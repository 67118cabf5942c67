/**
 * The affine family: a locally optimal path or an equilibrium of a plant with no grid, and a normal
 * law about it.
 */
@NullMarked
package dev.formiga.control.solve.affine;

import org.jspecify.annotations.NullMarked;
