/** The JSON lines by which the agent command reads states and writes actions. */
@NullMarked
package dev.formiga.cli.lines;

import org.jspecify.annotations.NullMarked;
