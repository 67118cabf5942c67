/** A broadcaster on a transport, with its own thread and its saved state. */
@NullMarked
package dev.formiga.fleet.node;

import org.jspecify.annotations.NullMarked;
