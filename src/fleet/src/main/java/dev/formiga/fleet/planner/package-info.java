/** The planner node, which gives a live fleet each new plan, and what it tells others of itself. */
@NullMarked
package dev.formiga.fleet.planner;

import org.jspecify.annotations.NullMarked;
