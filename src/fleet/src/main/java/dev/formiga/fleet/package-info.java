/** Chooses what a broadcaster's frames carry. */
@NullMarked
package dev.formiga.fleet;

import org.jspecify.annotations.NullMarked;
