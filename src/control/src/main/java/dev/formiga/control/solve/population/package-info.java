/** Goals for a whole population, met by putting prices into the recursion for one agent. */
@NullMarked
package dev.formiga.control.solve.population;

import org.jspecify.annotations.NullMarked;
