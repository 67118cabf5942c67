package dev.formiga.control.solve.parametric;

import dev.formiga.control.expr.Scope;
import dev.formiga.control.expr.Signal;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Family;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.law.FeatureSignals;
import dev.formiga.runtime.law.Features;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/** Every feature's value at every state of a plant at one step, computed as the runtime does. */
final class FeatureTable {
  /** Squares of larger values could overflow. */
  private static final double MAX_VALUE = 1e100;

  private final Scenario scenario;
  private final Space actions;
  private final Features features;
  private final int blockSize;
  private final PerStep<double[][][][]> byStep;

  /** As [block][u][k][i], in the blocks of {@link LawBlock}. */
  private double[][][][] columns = {};

  /** Evaluates the features under each of the actions. All must be finite at every step. */
  FeatureTable(FiniteMdp mdp, List<String> texts, Space actions) {
    scenario = mdp.scenario();
    this.actions = actions;
    List<String> variables = new ArrayList<>(mdp.plant().states().variables());
    variables.addAll(actions.variables());
    features = new Features(texts, variables, signalsOf(mdp, texts));
    blockSize = LawBlock.size(mdp.states(), mdp.actions());
    byStep = new PerStep<>(!features.signals().names().isEmpty(), this::evaluate);
    for (int t = 0; t < mdp.steps(); t++) select(t);
  }

  private static FeatureSignals signalsOf(FiniteMdp mdp, List<String> texts) {
    Scope scope = mdp.plant().scope();
    List<String> slots = new ArrayList<>(mdp.plant().variables());
    slots.addAll(scope.changingNames());
    List<String> named =
        texts.stream().flatMap(text -> Expression.parse(text, slots).names().stream()).toList();
    List<String> names = scope.changingNames().stream().filter(named::contains).toList();
    if (!names.isEmpty() && mdp.scenario().schedule().isEndless())
      throw mdp.scenario().unsupportedForEver("a feature");
    double[] values = new double[mdp.steps() * names.size()];
    for (int k = 0; k < names.size(); k++) {
      String name = names.get(k);
      Signal signal =
          scope.signals().stream().filter(each -> each.name().equals(name)).findAny().orElse(null);
      IntToDoubleFunction byMove =
          signal == null ? move -> move : signal.fixedIn(scope).byStep(scope);
      for (int t = 0; t < mdp.steps(); t++)
        values[t * names.size() + k] = byMove.applyAsDouble(mdp.move(t));
    }
    return new FeatureSignals(names, values);
  }

  private double[][][][] evaluate(int t) {
    Space states = scenario.plant().states();
    double[][][][] blocks = new double[(states.size() - 1) / blockSize + 1][][][];
    Parallel.ranges(
        states.size(),
        blockSize,
        (from, to) -> {
          double[][][] block = new double[actions.size()][features.size()][to - from];
          double[] slots = new double[features.slots().size()];
          double[] values = new double[features.size()];
          for (int x = from; x < to; x++) {
            states.point(x, slots, 0);
            for (int u = 0; u < actions.size(); u++) {
              actions.point(u, slots, states.dimension());
              features.evaluate(t, slots, values);
              for (int k = 0; k < values.length; k++) {
                if (!(Math.abs(values[k]) <= MAX_VALUE)) throw notFinite(t, x, u, k, values[k]);
                block[u][k][x - from] = values[k];
              }
            }
          }
          blocks[from / blockSize] = block;
        });
    return blocks;
  }

  private InputException notFinite(int t, int state, int action, int feature, double value) {
    Location item = scenario.location().near("controller").near("features").item(feature);
    String where = (scenario.plant().states().name(state) + " " + actions.name(action)).strip();
    return item.error(
        "the feature "
            + Names.quote(((Family.Featured) scenario.family()).written().get(feature))
            + " is "
            + Numbers.show(value)
            + " at "
            + where
            + (changesWithTime() ? " at step " + t : ""),
        "Keep it finite, and below 1e100, everywhere");
  }

  /** The values of t and of the signals that the features name. */
  FeatureSignals signals() {
    return features.signals();
  }

  /** Whether the features depend on the step. */
  boolean changesWithTime() {
    return byStep.varies();
  }

  /** Makes the table that of a step. */
  void select(int t) {
    columns = byStep.at(t);
  }

  /** The features of a block's states, as [u][k][i]. The arrays are shared: do not change them. */
  double[][][] of(LawBlock block) {
    return from(block.states.first());
  }

  /** The same for the block that holds a state. */
  double[][][] from(int state) {
    return columns[state / blockSize];
  }
}
