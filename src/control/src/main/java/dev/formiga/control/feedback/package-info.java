/** Feedback from one meter, which keeps a fleet's output on its reference and inside its limits. */
@NullMarked
package dev.formiga.control.feedback;

import org.jspecify.annotations.NullMarked;
