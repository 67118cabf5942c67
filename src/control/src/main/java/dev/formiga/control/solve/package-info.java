/** What the methods of design have in common. */
@NullMarked
package dev.formiga.control.solve;

import org.jspecify.annotations.NullMarked;
