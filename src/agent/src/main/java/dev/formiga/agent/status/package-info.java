/** What agents say about themselves, and when. */
@NullMarked
package dev.formiga.agent.status;

import org.jspecify.annotations.NullMarked;
