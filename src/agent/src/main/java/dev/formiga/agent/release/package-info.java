/** Signed releases of controllers, and how an agent fetches, checks and keeps them. */
@NullMarked
package dev.formiga.agent.release;

import org.jspecify.annotations.NullMarked;
