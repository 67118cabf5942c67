package dev.formiga.control.scenario;

import dev.formiga.control.io.Node;
import dev.formiga.control.plant.Plant;

/** A scenario's {@code sensor}: what is measured of the state. */
public record Sensors(Node node) {
  static Sensors read(Node node, Plant plant) {
    return new Sensors(node);
  }
}
