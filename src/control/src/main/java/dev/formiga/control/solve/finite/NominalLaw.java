package dev.formiga.control.solve.finite;

import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.FeatureSignals;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.LogWeights;
import dev.formiga.runtime.law.TableLaw;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** {@code safe_action: nominal}: the ideal C as a law that an agent can sample by itself. */
public final class NominalLaw {
  private NominalLaw() {}

  /**
   * Extends a safe action to the steps that a law has beyond the horizon. Each of those gets the
   * safe action of the move that it repeats.
   */
  public static SafeAction extended(SafeAction safe, Schedule schedule) {
    if (schedule.extraSteps() == 0 || !(safe instanceof SafeAction.Nominal nominal)) return safe;
    if (nominal.law().steps() == 1 || nominal.law().steps() == schedule.steps()) return safe;
    if (nominal.law().finite().isEmpty())
      return new SafeAction.Nominal(extended((GaussianLaw) nominal.law(), schedule));

    TableLaw table = nominal.law().storedTable().orElseThrow();
    IntBuffer[] blocks = new IntBuffer[table.storedSteps()];
    for (int t = 0; t < table.steps(); t++) blocks[table.blockOf(t)] = table.totals(t);
    int[] blockOfStep =
        IntStream.range(0, schedule.steps()).map(t -> table.blockOf(schedule.move(t))).toArray();
    return new SafeAction.Nominal(
        new TableLaw(table.states(), table.actions(), table.rows(), blockOfStep, List.of(blocks)));
  }

  private static GaussianLaw extended(GaussianLaw law, Schedule schedule) {
    double[][] blocks = new double[law.steps()][law.block(0).remaining()];
    for (int t = 0; t < blocks.length; t++) law.block(t).get(blocks[t]);
    int[] blockOfStep = IntStream.range(0, schedule.steps()).map(schedule::move).toArray();
    FeatureSignals signals = law.features().signals().atSteps(blockOfStep);
    return new GaussianLaw(
            law.states(),
            law.actions(),
            law.features().texts(),
            signals,
            blockOfStep,
            List.of(blocks))
        .scaledBy(law.scales().texts());
  }

  /** The law. It leaves out the actions that may break the scenario's own {@code forbid}. */
  public static SafeAction of(FiniteMdp mdp) {
    if (!mdp.scenario().costs().forbidden().isEmpty()) return withinForbid(mdp);
    int steps = mdp.ideals().action().uses("t") ? mdp.scenario().schedule().steps() : 1;
    int rows = mdp.idealActionSeesState() ? mdp.states() : 1;
    TableBuilder table = new TableBuilder(mdp.plant().states(), mdp.plant().actions(), rows, steps);
    double[][] law = new double[mdp.actions()][rows];
    for (int t = 0; t < steps; t++) {
      double[][] logs = mdp.logIdealAction(t);
      for (int u = 0; u < law.length; u++) {
        for (int x = 0; x < rows; x++) law[u][x] = Math.exp(logs[u][x]);
      }
      table.add(t, law);
    }
    return new SafeAction.Nominal(table.build());
  }

  private static SafeAction withinForbid(FiniteMdp mdp) {
    TableBuilder table =
        new TableBuilder(
            mdp.plant().states(), mdp.plant().actions(), mdp.scenario().schedule().steps());
    double[][] law = new double[mdp.actions()][mdp.states()];
    double[] row = new double[mdp.actions()];
    new AllowedActions(mdp)
        .forEachStep(
            (t, ruledOut) -> {
              double[][] logs = mdp.logIdealAction(t);
              double[][] direct = mdp.costs().pairs(t);
              for (int x = 0; x < mdp.states(); x++) {
                // Where forbid cannot be kept for good, the agent at least takes no forbidden
                // action.
                if (!restrict(logs, ruledOut, x, row) && !restrict(logs, direct, x, row))
                  Arrays.fill(row, 0);
                for (int u = 0; u < row.length; u++) law[u][x] = row[u];
              }
              table.add(t, law);
            });
    return new SafeAction.Nominal(table.build());
  }

  /**
   * Writes C at a state, normalised over the actions of finite cost. Returns whether any is left.
   */
  private static boolean restrict(double[][] logIdeal, double[][] costs, int x, double[] row) {
    for (int u = 0; u < row.length; u++)
      row[u] = Double.isFinite(costs[u][x]) ? logIdeal[u][x] : Double.NEGATIVE_INFINITY;
    return Double.isFinite(LogWeights.normalize(row, row));
  }
}
