/** The state of one run, in blocks of plants and actions, and the scratch space of a thread. */
@NullMarked
package dev.formiga.simulator.run;

import org.jspecify.annotations.NullMarked;
