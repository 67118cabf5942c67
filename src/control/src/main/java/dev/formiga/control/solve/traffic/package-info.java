/** The design of lanes for robots that block each other. */
@NullMarked
package dev.formiga.control.solve.traffic;

import org.jspecify.annotations.NullMarked;
