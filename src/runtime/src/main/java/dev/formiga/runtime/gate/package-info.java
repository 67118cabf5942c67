/** Deciding which frames and orders an agent obeys. */
@NullMarked
package dev.formiga.runtime.gate;

import org.jspecify.annotations.NullMarked;
