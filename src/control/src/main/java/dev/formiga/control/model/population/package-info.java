/** What the population solver and an objective's loss share. */
@NullMarked
package dev.formiga.control.model.population;

import org.jspecify.annotations.NullMarked;
