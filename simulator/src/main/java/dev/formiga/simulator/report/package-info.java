/** A trial's outcome as one HTML file. */
@NullMarked
package dev.formiga.simulator.report;

import org.jspecify.annotations.NullMarked;
