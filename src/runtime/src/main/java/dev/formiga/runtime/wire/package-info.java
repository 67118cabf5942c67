/** The frame that a broadcaster sends each step, and the rules for trusting one. */
@NullMarked
package dev.formiga.runtime.wire;

import org.jspecify.annotations.NullMarked;
