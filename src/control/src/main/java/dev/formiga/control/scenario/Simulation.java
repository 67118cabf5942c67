package dev.formiga.control.scenario;

import dev.formiga.control.io.Node;
import dev.formiga.control.plant.Plant;

/** A scenario's {@code simulation}: how the world differs from the model, and what must hold. */
public record Simulation() {
  /** A world just like the model, with no requirements. */
  public static final Simulation PLAIN = new Simulation();

  static Simulation read(Node node, Plant plant) {
    node.allow("vary", "faults", "require");
    return PLAIN;
  }
}
