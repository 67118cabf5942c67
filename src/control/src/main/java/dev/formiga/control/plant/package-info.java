/** Plants s(x'|x,u), and the transition kernels that synthesis works on. */
@NullMarked
package dev.formiga.control.plant;

import org.jspecify.annotations.NullMarked;
