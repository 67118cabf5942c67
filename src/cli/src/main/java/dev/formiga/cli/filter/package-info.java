/** The command that runs a filter over a recorded log. */
@NullMarked
package dev.formiga.cli.filter;

import org.jspecify.annotations.NullMarked;
