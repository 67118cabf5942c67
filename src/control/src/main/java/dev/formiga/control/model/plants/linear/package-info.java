/** Linear systems with normal noise. */
@NullMarked
package dev.formiga.control.model.plants.linear;

import org.jspecify.annotations.NullMarked;
