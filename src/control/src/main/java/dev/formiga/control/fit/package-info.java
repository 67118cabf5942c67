/** Finds a scenario's unknown constants from logs, by maximum likelihood. */
@NullMarked
package dev.formiga.control.fit;

import org.jspecify.annotations.NullMarked;
