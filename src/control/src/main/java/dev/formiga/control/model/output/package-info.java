/** Quantities that one agent contributes to the fleet's totals, and conditions on readings. */
@NullMarked
package dev.formiga.control.model.output;

import org.jspecify.annotations.NullMarked;
