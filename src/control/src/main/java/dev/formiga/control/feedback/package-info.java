/** The mathematics of correcting a fleet that tracks a signal. */
@NullMarked
package dev.formiga.control.feedback;

import org.jspecify.annotations.NullMarked;
