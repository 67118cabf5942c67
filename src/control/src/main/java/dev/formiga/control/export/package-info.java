/** A controller's law in formats that other tools read. */
@NullMarked
package dev.formiga.control.export;

import org.jspecify.annotations.NullMarked;
