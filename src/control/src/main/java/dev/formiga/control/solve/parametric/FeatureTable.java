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

  private final int blockSize;

  /** As [block][u][k][i], in the blocks of {@link LawBlock}. */
  private final double[][][][] columns;

  /** Evaluates the features under each of the actions. All must be finite. */
  FeatureTable(Scenario scenario, List<String> texts, Space actions) {
    Space states = scenario.plant().states();
    List<String> variables = new ArrayList<>(states.variables());
    variables.addAll(actions.variables());
    Features features = new Features(texts, variables);
    blockSize = LawBlock.size(states.size(), scenario.plant().actions().size());
    columns = new double[(states.size() - 1) / blockSize + 1][][][];
    Parallel.ranges(
        states.size(),
        blockSize,
        (from, to) -> {
          double[][][] block = new double[actions.size()][texts.size()][to - from];
          double[] slots = new double[variables.size()];
          double[] values = new double[texts.size()];
          for (int x = from; x < to; x++) {
            states.point(x, slots, 0);
            for (int u = 0; u < actions.size(); u++) {
              actions.point(u, slots, states.dimension());
              features.evaluate(slots, values);
              for (int k = 0; k < values.length; k++) block[u][k][x - from] = values[k];
            }
          }
          columns[from / blockSize] = block;
        });
    for (int x = 0; x < states.size(); x++) requireFinite(scenario, actions, x);
  }

  private void requireFinite(Scenario scenario, Space actions, int state) {
    double[][][] block = columns[state / blockSize];
    for (int u = 0; u < block.length; u++) {
      for (int k = 0; k < block[u].length; k++) {
        double value = block[u][k][state % blockSize];
        if (Math.abs(value) <= MAX_VALUE) continue;
        Location item = scenario.location().near("controller").near("features").item(k);
        String where = (scenario.plant().states().name(state) + " " + actions.name(u)).strip();
        throw item.error(
            "the feature "
                + Names.quote(((Family.Featured) scenario.family()).written().get(k))
                + " is "
                + Numbers.show(value)
                + " at "
                + where,
            "Keep it finite, and below 1e100, everywhere");
      }
    }
  }

  /** The features of a block's states, as [u][k][i]. The arrays are shared: do not change them. */
  double[][][] of(LawBlock block) {
    return columns[block.states.first() / blockSize];
  }
}
