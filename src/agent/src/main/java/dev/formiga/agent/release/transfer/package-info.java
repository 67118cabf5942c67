/** How a release's files are divided into messages and put together again. */
@NullMarked
package dev.formiga.agent.release.transfer;

import org.jspecify.annotations.NullMarked;
