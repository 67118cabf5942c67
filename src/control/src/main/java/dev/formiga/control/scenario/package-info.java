/** A scenario, which is a plant and the behaviour wanted of it, and its builder. */
@NullMarked
package dev.formiga.control.scenario;

import org.jspecify.annotations.NullMarked;
