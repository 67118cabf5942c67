/** Robots that share a map on which a cell holds only one of them. */
@NullMarked
package dev.formiga.control.model.floor;

import org.jspecify.annotations.NullMarked;
