/** Prints results and progress, for people or as JSON. */
@NullMarked
package dev.formiga.cli.output;

import org.jspecify.annotations.NullMarked;
