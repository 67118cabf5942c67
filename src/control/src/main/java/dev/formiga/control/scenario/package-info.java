/** What a scenario file says: a plant, and the behaviour wanted of it. */
@NullMarked
package dev.formiga.control.scenario;

import org.jspecify.annotations.NullMarked;
