/** The information geometry of distributions over finitely many outcomes, in nats. */
@NullMarked
package dev.formiga.control.geometry;

import org.jspecify.annotations.NullMarked;
