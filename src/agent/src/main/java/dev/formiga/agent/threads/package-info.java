/** Threads that run periodic work. They are not API. */
@NullMarked
package dev.formiga.agent.threads;

import org.jspecify.annotations.NullMarked;
