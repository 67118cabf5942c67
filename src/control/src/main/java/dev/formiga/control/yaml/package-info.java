/** Reads scenario files into a scenario's builder, and stores their keys in controllers. */
@NullMarked
package dev.formiga.control.yaml;

import org.jspecify.annotations.NullMarked;
