/** The parts of a scenario: a plant, ideals, an objective and sensors. */
@NullMarked
package dev.formiga.control.model;

import org.jspecify.annotations.NullMarked;
