/** Boolean networks. */
@NullMarked
package dev.formiga.control.model.plants.bool;

import org.jspecify.annotations.NullMarked;
