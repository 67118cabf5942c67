/** Jazzer's targets. Each parser must either accept its input or refuse it with a message. */
@NullMarked
package dev.formiga.bench.fuzz;

import org.jspecify.annotations.NullMarked;
