/** Says where and why an input is wrong. */
@NullMarked
package dev.formiga.control.io;

import org.jspecify.annotations.NullMarked;
