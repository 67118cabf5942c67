/** The operator's side of deployment: publishing releases, trying them, and switching to them. */
@NullMarked
package dev.formiga.fleet.release;

import org.jspecify.annotations.NullMarked;
