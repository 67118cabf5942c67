/** The commands that run, control and watch a live fleet. */
@NullMarked
package dev.formiga.cli.fleet;

import org.jspecify.annotations.NullMarked;
