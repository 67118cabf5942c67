/** The arithmetic language of scenarios and of the features in a controller file. */
@NullMarked
package dev.formiga.runtime.expr;

import org.jspecify.annotations.NullMarked;
