/**
 * Estimates a plant's state from noisy, partial and missing readings: exactly, or with particles.
 */
@NullMarked
package dev.formiga.control.filter;

import org.jspecify.annotations.NullMarked;
