/** The log that a broadcaster keeps of its steps. */
@NullMarked
package dev.formiga.fleet.log;

import org.jspecify.annotations.NullMarked;
