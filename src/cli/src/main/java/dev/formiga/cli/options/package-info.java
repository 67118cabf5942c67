/** Options and checks of arguments that several commands share. */
@NullMarked
package dev.formiga.cli.options;

import org.jspecify.annotations.NullMarked;
