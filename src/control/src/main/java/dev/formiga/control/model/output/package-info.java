/** Quantities that one agent contributes to the fleet's totals. */
@NullMarked
package dev.formiga.control.model.output;

import org.jspecify.annotations.NullMarked;
