/** Design for one plant that is driven by the mean action of many agents. */
@NullMarked
package dev.formiga.control.solve.meanaction;

import org.jspecify.annotations.NullMarked;
