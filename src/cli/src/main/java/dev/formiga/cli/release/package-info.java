/** The commands and options that sign, deploy and take releases. */
@NullMarked
package dev.formiga.cli.release;

import org.jspecify.annotations.NullMarked;
