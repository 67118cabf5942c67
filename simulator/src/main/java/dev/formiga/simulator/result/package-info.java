/** What a trial found, as plain data for reports, traces and tests. */
@NullMarked
package dev.formiga.simulator.result;

import org.jspecify.annotations.NullMarked;
