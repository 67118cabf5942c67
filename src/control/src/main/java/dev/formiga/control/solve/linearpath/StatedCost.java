package dev.formiga.control.solve.linearpath;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Cost;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.output.Quantity;
import dev.formiga.control.scenario.Scenario;
import java.util.Arrays;
import java.util.Optional;

/** A scenario's {@code cost} or {@code final_cost}, which is 0 if it has none. */
record StatedCost(Optional<? extends Cost> cost, Plant plant, Location location) {
  static StatedCost running(Scenario scenario) {
    Location at = scenario.location().near("cost");
    return new StatedCost(scenario.costs().running(), scenario.plant(), at);
  }

  static StatedCost last(Scenario scenario) {
    Location at = scenario.location().near("final_cost");
    return new StatedCost(scenario.costs().terminal(), scenario.plant(), at);
  }

  /** Whether it may depend on a state or action variable. */
  boolean reads(String variable) {
    return cost.filter(
            any -> !(any instanceof Quantity text) || text.formula().uses(variable, plant.scope()))
        .isPresent();
  }

  /** Its values at states with any actions after them, which are laid out as [variable][item]. */
  double[] at(int t, double[][] columns) {
    int n = plant.states().dimension();
    double[] values = new double[columns[0].length];
    Points points = new Points(n, values.length);
    System.arraycopy(columns, 0, points.state, 0, n);
    double[][] actions = new double[plant.actions().dimension()][];
    Arrays.setAll(
        actions, i -> n + i < columns.length ? columns[n + i] : new double[values.length]);
    cost.ifPresent(stated -> stated.evaluate(t, points, actions, values));
    return values;
  }

  /** Its values at point + s·direction, for each s in a list. */
  double[] along(int t, double[] point, double[] direction, double[] distances) {
    double[][] columns = new double[point.length][distances.length];
    for (int j = 0; j < point.length; j++) {
      for (int i = 0; i < distances.length; i++)
        columns[j][i] = point[j] + distances[i] * direction[j];
    }
    return at(t, columns);
  }
}
