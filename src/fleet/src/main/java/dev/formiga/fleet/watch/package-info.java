/** The live page of a running fleet, and what a broadcaster tells it. */
@NullMarked
package dev.formiga.fleet.watch;

import org.jspecify.annotations.NullMarked;
