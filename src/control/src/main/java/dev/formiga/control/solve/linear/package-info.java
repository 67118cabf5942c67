/** Linear-Gaussian design, by Riccati equations. */
@NullMarked
package dev.formiga.control.solve.linear;

import org.jspecify.annotations.NullMarked;
