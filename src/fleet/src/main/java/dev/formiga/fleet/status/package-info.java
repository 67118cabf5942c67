/** Asks a fleet who is there, and adds up the answers. */
@NullMarked
package dev.formiga.fleet.status;

import org.jspecify.annotations.NullMarked;
