package dev.formiga.control.solve.parametric;

import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Family;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.Features;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.List;

/** Every feature's value at every state of a plant, computed as the runtime does. */
final class FeatureTable {
  /** Squares of larger values could overflow. */
  private static final double MAX_VALUE = 1e100;

  private FeatureTable() {}

  /** As [x][u·K + k], for the K features under each of the actions. All must be finite. */
  static double[][] of(Scenario scenario, List<String> texts, Space actions) {
    Space states = scenario.plant().states();
    Location list = scenario.location().near("controller").near("features");
    List<String> variables = new ArrayList<>(states.variables());
    variables.addAll(actions.variables());
    Features features = new Features(texts, variables);
    double[][] table = new double[states.size()][actions.size() * texts.size()];
    Parallel.ranges(
        table.length,
        1024,
        (from, to) -> {
          double[] slots = new double[variables.size()];
          double[] values = new double[texts.size()];
          for (int x = from; x < to; x++) {
            states.point(x, slots, 0);
            for (int u = 0; u < actions.size(); u++) {
              actions.point(u, slots, states.dimension());
              features.evaluate(slots, values);
              System.arraycopy(values, 0, table[x], u * values.length, values.length);
            }
          }
        });
    for (int x = 0; x < table.length; x++) {
      for (int i = 0; i < table[x].length; i++) {
        if (Math.abs(table[x][i]) <= MAX_VALUE) continue;
        Location item = list.item(i % texts.size());
        String where = (states.name(x) + " " + actions.name(i / texts.size())).strip();
        throw item.error(
            "the feature "
                + Names.quote(((Family.Featured) scenario.family()).written().get(i % texts.size()))
                + " is "
                + Numbers.show(table[x][i])
                + " at "
                + where,
            "Keep it finite, and below 1e100, everywhere");
      }
    }
    return table;
  }
}
