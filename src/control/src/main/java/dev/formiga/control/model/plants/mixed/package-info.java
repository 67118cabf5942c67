/** What stands for the plant of a fleet whose classes each have their own. */
@NullMarked
package dev.formiga.control.model.plants.mixed;

import org.jspecify.annotations.NullMarked;
