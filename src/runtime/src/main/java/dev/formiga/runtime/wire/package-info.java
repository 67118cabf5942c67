/** The frame that a broadcaster sends each step, and the orders that an operator gives. */
@NullMarked
package dev.formiga.runtime.wire;

import org.jspecify.annotations.NullMarked;
