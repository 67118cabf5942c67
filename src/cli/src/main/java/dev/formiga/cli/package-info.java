/** The commands of {@code formiga}. They parse options, call the libraries and print. */
@NullMarked
package dev.formiga.cli;

import org.jspecify.annotations.NullMarked;
