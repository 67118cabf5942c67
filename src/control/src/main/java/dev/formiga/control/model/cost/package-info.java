/** What a scenario charges beside the divergence, and what it rules out. */
@NullMarked
package dev.formiga.control.model.cost;

import org.jspecify.annotations.NullMarked;
