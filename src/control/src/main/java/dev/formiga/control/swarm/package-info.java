/** Design for one plant that feels the mean action of many agents. */
@NullMarked
package dev.formiga.control.swarm;

import org.jspecify.annotations.NullMarked;
