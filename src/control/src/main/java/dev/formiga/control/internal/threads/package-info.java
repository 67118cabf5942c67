/** Spreads work over threads. */
@NullMarked
package dev.formiga.control.internal.threads;

import org.jspecify.annotations.NullMarked;
