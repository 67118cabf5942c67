/** Reads scenario files. */
@NullMarked
package dev.formiga.control.yaml;

import org.jspecify.annotations.NullMarked;
