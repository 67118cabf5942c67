/** The backward recursion of fully probabilistic design on finite plants. */
@NullMarked
package dev.formiga.control.solve.finite;

import org.jspecify.annotations.NullMarked;
