/** The commands that read a recorded log: to estimate its states, or to fit a model to it. */
@NullMarked
package dev.formiga.cli.filter;

import org.jspecify.annotations.NullMarked;
