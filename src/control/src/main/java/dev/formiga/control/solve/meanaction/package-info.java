/** Design for one plant that feels the mean action of many agents. */
@NullMarked
package dev.formiga.control.solve.meanaction;

import org.jspecify.annotations.NullMarked;
