/** Sets of states and actions, and how a measured point maps onto them. */
@NullMarked
package dev.formiga.runtime.space;

import org.jspecify.annotations.NullMarked;
