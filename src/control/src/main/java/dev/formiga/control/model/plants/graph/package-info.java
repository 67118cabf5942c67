/** Agents on a graph of roads. */
@NullMarked
package dev.formiga.control.model.plants.graph;

import org.jspecify.annotations.NullMarked;
