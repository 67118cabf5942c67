package dev.formiga.control.model.plants.graph;

/**
 * A road between two nodes.
 *
 * @param steps how long it takes: an agent that sets out at step t arrives at step t + steps
 * @param directed whether it only leads from {@code from} to {@code to}, and not back
 */
public record Edge(String from, String to, int steps, boolean directed) {
  /** A road that leads both ways. */
  public Edge(String from, String to, int steps) {
    this(from, to, steps, false);
  }
}
