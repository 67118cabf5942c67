/** Integrates differential equations for blocks of points. */
@NullMarked
package dev.formiga.control.internal.ode;

import org.jspecify.annotations.NullMarked;
