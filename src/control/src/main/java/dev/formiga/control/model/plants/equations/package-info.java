/** Plants that are written as equations. */
@NullMarked
package dev.formiga.control.model.plants.equations;

import org.jspecify.annotations.NullMarked;
