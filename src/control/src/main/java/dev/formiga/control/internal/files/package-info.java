/** Reads and writes tables, arrays and images. */
@NullMarked
package dev.formiga.control.internal.files;

import org.jspecify.annotations.NullMarked;
