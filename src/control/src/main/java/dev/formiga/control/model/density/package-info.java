/** Multivariate normal distributions and their densities. */
@NullMarked
package dev.formiga.control.model.density;

import org.jspecify.annotations.NullMarked;
