/** Linear-Gaussian design, by Riccati equations. */
@NullMarked
package dev.formiga.control.linear;

import org.jspecify.annotations.NullMarked;
