/** Holds a fleet's mean output on its reference, by one number in each frame. */
@NullMarked
package dev.formiga.fleet.feedback;

import org.jspecify.annotations.NullMarked;
