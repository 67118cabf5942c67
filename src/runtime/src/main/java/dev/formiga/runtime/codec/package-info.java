/** Little-endian reading and writing of the controller file's sections, and their hash. */
@NullMarked
package dev.formiga.runtime.codec;

import org.jspecify.annotations.NullMarked;
