/** Measures the product's speed. Nothing here runs in the tests. */
@NullMarked
package dev.formiga.bench;

import org.jspecify.annotations.NullMarked;
