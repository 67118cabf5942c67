/** Designs within a restricted family of laws: bounds, mixtures, and laws over features. */
@NullMarked
package dev.formiga.control.solve.parametric;

import org.jspecify.annotations.NullMarked;
