/** What all runs of a trial share: the plant, the controller, the timeline and the streams. */
@NullMarked
package dev.formiga.simulator.context;

import org.jspecify.annotations.NullMarked;
