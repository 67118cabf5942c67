/** Time-indexed probabilistic laws c_t(u|x), and sampling from them. */
@NullMarked
package dev.formiga.runtime.law;

import org.jspecify.annotations.NullMarked;
