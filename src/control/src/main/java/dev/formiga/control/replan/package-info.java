/** Designs a scenario again while it runs, for the simulator and for a live fleet alike. */
@NullMarked
package dev.formiga.control.replan;

import org.jspecify.annotations.NullMarked;
