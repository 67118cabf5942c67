/** Markov chains with listed transitions. */
@NullMarked
package dev.formiga.control.model.plants.markov;

import org.jspecify.annotations.NullMarked;
