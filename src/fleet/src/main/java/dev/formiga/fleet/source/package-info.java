/**
 * The payload sources that a controller's model calls for: the step alone, a state as read or
 * filtered, the law at that state, or feedback. They include the guards against frozen sensors.
 */
@NullMarked
package dev.formiga.fleet.source;

import org.jspecify.annotations.NullMarked;
