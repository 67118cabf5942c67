/** What is measured during the runs, and the figures, verdicts and series that come of it. */
@NullMarked
package dev.formiga.simulator.metrics;

import org.jspecify.annotations.NullMarked;
