package dev.formiga.control.model.output;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Cost;
import dev.formiga.control.model.Plant;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Tabulates a function over a finite plant's states, or its pairs of a state and an action. */
public final class PairTables {
  /** The list of actions for a function that names none. Its table has a single row. */
  public static final List<double[]> NO_ACTION = List.of(new double[0]);

  private PairTables() {}

  /** The point of each of a plant's actions. */
  public static List<double[]> actionsOf(Plant plant) {
    return IntStream.range(0, plant.actions().size()).mapToObj(plant.actions()::point).toList();
  }

  /** The values at step t, as [u][x]. They need not be finite. */
  public static double[][] of(Cost function, int t, Space states, List<double[]> actions) {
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
            double[] values = new double[to - from];
            function.evaluate(t, points, columns, values);
            System.arraycopy(values, 0, table[u], from, values.length);
          }
        });
    return table;
  }

  /** The refusal of a value in such a table, to throw. The action may have no variables. */
  public static InputException refusal(
      Location at, double value, int t, Plant plant, int state, double[] action, String fix) {
    return at.error(
        at.path()
            + " is "
            + Numbers.show(value)
            + " at t="
            + t
            + " in the state "
            + Names.quote(plant.states().name(state))
            + (action.length == 0
                ? ""
                : " under the action " + Names.quote(plant.actions().describe(action))),
        fix);
  }
}
