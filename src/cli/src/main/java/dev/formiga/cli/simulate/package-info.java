/** The commands that simulate a fleet. */
@NullMarked
package dev.formiga.cli.simulate;

import org.jspecify.annotations.NullMarked;
