/**
 * Filters at work: on a recorded series, with its tables and report, and in the broadcaster's loop.
 */
@NullMarked
package dev.formiga.fleet.estimate;

import org.jspecify.annotations.NullMarked;
