/** The statistics and losses in which an objective's terms are given to the solver of prices. */
@NullMarked
package dev.formiga.control.model.population;

import org.jspecify.annotations.NullMarked;
