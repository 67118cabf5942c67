package dev.formiga.control.solve.affine;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.Space;
import java.util.function.IntToDoubleFunction;

/** A fleet would go safe at the start of its second cycle, unless the path returns. */
public final class PathClosure {
  private PathClosure() {}

  /** Refuses a path that ends further from its start than half of a variable's limit there. */
  public static void require(
      Scenario scenario, double[] start, double[] end, IntToDoubleFunction limits) {
    Space states = scenario.plant().states();
    for (int v = 0; v < states.dimension(); v++) {
      if (Math.abs(states.difference(v, end[v], start[v])) <= limits.applyAsDouble(v) / 2) continue;
      throw scenario
          .location()
          .near("then")
          .error(
              "the path cannot repeat: %s starts at %s and ends at %s"
                  .formatted(
                      states.variables().get(v),
                      Numbers.show(start[v], 4),
                      Numbers.show(end[v], 4)),
              "Add a final_cost that brings it back, or remove then: repeat");
    }
  }
}
