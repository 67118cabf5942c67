/** Random draws for many agents at once. */
@NullMarked
package dev.formiga.simulator.draw;

import org.jspecify.annotations.NullMarked;
