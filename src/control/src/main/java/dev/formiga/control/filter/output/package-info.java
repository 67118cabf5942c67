/** Records a filter's estimates over a series of readings, as a table, in memory or in summary. */
@NullMarked
package dev.formiga.control.filter.output;

import org.jspecify.annotations.NullMarked;
