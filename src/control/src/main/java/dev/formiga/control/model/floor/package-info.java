/** The cells of a map that a robot fits in, and robots that block each other there. */
@NullMarked
package dev.formiga.control.model.floor;

import org.jspecify.annotations.NullMarked;
