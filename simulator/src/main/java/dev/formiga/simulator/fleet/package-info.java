/** The broadcaster, links and agents under virtual time, with or without faults. */
@NullMarked
package dev.formiga.simulator.fleet;

import org.jspecify.annotations.NullMarked;
