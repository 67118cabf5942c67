/** Reads users' files, and says where and why one is wrong. */
@NullMarked
package dev.formiga.control.io;

import org.jspecify.annotations.NullMarked;
