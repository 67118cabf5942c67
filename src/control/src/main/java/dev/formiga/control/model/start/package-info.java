/** The first state of a true plant whose design has a grid. */
@NullMarked
package dev.formiga.control.model.start;

import org.jspecify.annotations.NullMarked;
