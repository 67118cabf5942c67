/** Little-endian reading and writing of the controller file's sections. */
@NullMarked
package dev.formiga.runtime.codec;

import org.jspecify.annotations.NullMarked;
