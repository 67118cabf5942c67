/** How a caller limits and follows a long computation, and learns that it has failed. */
@NullMarked
package dev.formiga.control.compute;

import org.jspecify.annotations.NullMarked;
