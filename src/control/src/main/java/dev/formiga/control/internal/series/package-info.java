/** Values by step, from lists and from the rows of tables. */
@NullMarked
package dev.formiga.control.internal.series;

import org.jspecify.annotations.NullMarked;
