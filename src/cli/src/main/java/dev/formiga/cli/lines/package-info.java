/** The JSON lines by which the agent and act commands read states and write actions. */
@NullMarked
package dev.formiga.cli.lines;

import org.jspecify.annotations.NullMarked;
