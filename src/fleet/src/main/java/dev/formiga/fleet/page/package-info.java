/** Self-contained HTML pages: the charts and heat maps that all share, and a filter's report. */
@NullMarked
package dev.formiga.fleet.page;

import org.jspecify.annotations.NullMarked;
