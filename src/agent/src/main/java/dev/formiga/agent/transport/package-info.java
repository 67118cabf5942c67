/** The interface that carries a fleet's messages, and the topics that they travel on. */
@NullMarked
package dev.formiga.agent.transport;

import org.jspecify.annotations.NullMarked;
