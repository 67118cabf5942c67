package dev.formiga.control.scenario;

import dev.formiga.control.io.Node;
import dev.formiga.control.plant.Plant;
import dev.formiga.runtime.Schedule;

/** A scenario's {@code objective}: a goal for the population. */
public record Objective(Node node) {
  static Objective read(Node node, Plant plant, Schedule schedule) {
    return new Objective(node);
  }
}
