/** Normal distributions: their densities, and the moments that Java code computes for them. */
@NullMarked
package dev.formiga.control.model.density;

import org.jspecify.annotations.NullMarked;
