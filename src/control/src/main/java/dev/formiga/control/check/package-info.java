/** What can be told of a scenario before it is designed: its memory, and warnings. */
@NullMarked
package dev.formiga.control.check;

import org.jspecify.annotations.NullMarked;
