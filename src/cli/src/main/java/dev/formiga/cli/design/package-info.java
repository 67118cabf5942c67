/** The commands that write, check and solve scenarios, and that show or export controllers. */
@NullMarked
package dev.formiga.cli.design;

import org.jspecify.annotations.NullMarked;
