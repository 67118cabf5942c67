/** Gives a broadcaster the model that each controller was designed from. */
@NullMarked
package dev.formiga.fleet.model;

import org.jspecify.annotations.NullMarked;
