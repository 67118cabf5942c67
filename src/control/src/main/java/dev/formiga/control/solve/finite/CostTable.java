package dev.formiga.control.solve.finite;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Cost;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.List;

/** Evaluates a {@link Cost} at every pair of a state and an action. */
final class CostTable {
  private CostTable() {}

  /** The costs at step t, as [u][x]. A cost that is not finite is refused. */
  static double[][] of(Cost cost, int t, Space states, List<double[]> actions) {
    double[][] table = new double[actions.size()][states.size()];
    Parallel.ranges(
        states.size(),
        Points.BLOCK,
        (from, to) -> {
          Points points = new Points(states.dimension(), to - from);
          double[] point = new double[states.dimension()];
          for (int x = from; x < to; x++) {
            states.point(x, point, 0);
            points.set(x - from, point);
          }
          double[][] columns = new double[actions.get(0).length][to - from];
          for (int u = 0; u < table.length; u++) {
            for (int v = 0; v < columns.length; v++) Arrays.fill(columns[v], actions.get(u)[v]);
            double[] costs = new double[to - from];
            cost.evaluate(t, points, columns, costs);
            System.arraycopy(costs, 0, table[u], from, costs.length);
          }
        });
    for (int u = 0; u < table.length; u++) {
      for (int x = 0; x < table[u].length; x++) {
        if (Double.isFinite(table[u][x])) continue;
        throw new InputException(
            "cost",
            "it is "
                + Numbers.show(table[u][x])
                + " at t="
                + t
                + " in the state "
                + Names.quote(states.name(x))
                + " under the action "
                + Arrays.toString(actions.get(u)),
            "Make it finite. To rule out a state or an action, forbid it in an ideal");
      }
    }
    return table;
  }
}
