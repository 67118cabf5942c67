/** Limits on input, and the wording of its errors. */
@NullMarked
package dev.formiga.control.internal.input;

import org.jspecify.annotations.NullMarked;
