/** What a broadcaster puts in each frame, given the readings that it hears. */
@NullMarked
package dev.formiga.fleet.payload;

import org.jspecify.annotations.NullMarked;
