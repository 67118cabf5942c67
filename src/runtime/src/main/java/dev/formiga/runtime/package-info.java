/** What an agent needs, on the JDK alone: load a controller, read a sensor, sample, act. */
@NullMarked
package dev.formiga.runtime;

import org.jspecify.annotations.NullMarked;
