/** The design about a path for a linear plant whose costs are smooth, and need not be quadratic. */
@NullMarked
package dev.formiga.control.solve.linearpath;

import org.jspecify.annotations.NullMarked;
