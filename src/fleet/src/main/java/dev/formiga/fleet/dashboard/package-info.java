/** The live page of a running fleet, and what a broadcaster tells it. */
@NullMarked
package dev.formiga.fleet.dashboard;

import org.jspecify.annotations.NullMarked;
