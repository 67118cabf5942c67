/** From a scenario to a controller. */
@NullMarked
package dev.formiga.control;

import org.jspecify.annotations.NullMarked;
