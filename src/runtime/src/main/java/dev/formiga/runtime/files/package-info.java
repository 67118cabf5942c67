/** Writing a file so that it appears whole or not at all. */
@NullMarked
package dev.formiga.runtime.files;

import org.jspecify.annotations.NullMarked;
