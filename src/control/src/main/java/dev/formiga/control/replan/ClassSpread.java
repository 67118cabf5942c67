package dev.formiga.control.replan;

import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.scenario.PlanStart;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.parametric.Families;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.FiniteLaw;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The spread of a class on a grid, as the share of its agents in each state. */
final class ClassSpread implements SpreadModel {
  private final FiniteMdp mdp;
  private final PerStep<Kernel> kernel;
  private final Optional<FiniteLaw> law;
  private final SafeAction safeAction;
  private final Schedule schedule;
  private final double[] spread;

  /** The spread under {@code ideal.action}, which is empty if no term needs it. */
  private final double[] baseline;

  /** The masses of the move under way, as [u][x]. */
  private final double[][] pairs;

  /** A baseline that is present but empty starts where the fleet does. */
  ClassSpread(Scenario scenario, Controller controller, Optional<double[]> baseline) {
    mdp = new FiniteMdp(scenario.forOneAgent());
    kernel = new PerStep<>(mdp.plant().changesWithTime(), t -> mdp.kernel(t).forManyPasses());
    law = Families.onGrid(controller.law()).finite();
    safeAction = controller.safeAction();
    schedule = controller.schedule().withFirst(0);
    spread = mdp.initial().clone();
    this.baseline =
        baseline.map(given -> (given.length > 0 ? given : spread).clone()).orElse(new double[0]);
    pairs = new double[mdp.actions()][mdp.states()];
  }

  /** The model's t for the move from a step. A plan that has ended stays at its last. */
  static int moveTime(Schedule schedule, long step) {
    return schedule.move(schedule.ends() ? Math.min(step, schedule.horizon() - 1) : step);
  }

  /** The model's t for the state at a step. */
  static int stateTime(Schedule schedule, long step) {
    return step == 0 ? 0 : moveTime(schedule, step - 1) + 1;
  }

  /** Agents that have no fixed safe action follow {@code ideal.action}. */
  @Override
  public void choose(long step, boolean followsPlan) {
    int lawStep = followsPlan ? schedule.lawStep(step) : -1;
    double[][] chances =
        lawStep < 0 || law.isEmpty()
            ? new double[mdp.actions()][mdp.states()]
            : law.get().table(lawStep);
    double[][] logIdeal = mdp.logIdealAction(moveTime(schedule, step));
    int safe =
        safeAction instanceof SafeAction.Fixed fixed
            ? mdp.plant().actions().nearest(fixed.point())
            : -1;
    for (int x = 0; x < spread.length; x++) {
      boolean hasAction = false;
      for (double[] ofAction : chances) hasAction |= ofAction[x] > 0;
      for (int u = 0; u < pairs.length; u++)
        pairs[u][x] =
            spread[x]
                * (hasAction
                    ? chances[u][x]
                    : safe < 0 ? Math.exp(logIdeal[u][x]) : u == safe ? 1 : 0);
    }
  }

  @Override
  public void move(long step) {
    Kernel moves = kernel.at(moveTime(schedule, step));
    moves.pushForward(pairs, spread);
    normalize(spread);
    if (baseline.length == 0) return;
    double[][] logIdeal = mdp.logIdealAction(moveTime(schedule, step));
    for (int u = 0; u < pairs.length; u++) {
      for (int x = 0; x < spread.length; x++) pairs[u][x] = baseline[x] * Math.exp(logIdeal[u][x]);
    }
    moves.pushForward(pairs, baseline);
    normalize(baseline);
  }

  /** Agents with no action at all drop out of the model. If all do, it starts again. */
  private void normalize(double[] masses) {
    if (!(Vectors.normalize(masses) > 0))
      System.arraycopy(mdp.initial(), 0, masses, 0, masses.length);
  }

  @Override
  public Reweighting.Part part(double share, List<String> names, boolean ofPairs, long step) {
    double[][] masses = ofPairs ? pairs : new double[][] {spread};
    List<double[][]> values = new ArrayList<>();
    for (String name : names) {
      values.add(
          mdp.scenario()
              .output(name)
              .map(
                  output ->
                      ofPairs
                          ? output.overPairs(moveTime(schedule, step), mdp.plant())
                          : new double[][] {
                            output.overStates(stateTime(schedule, step), mdp.plant())
                          })
              .orElseGet(() -> new double[masses.length][spread.length]));
    }
    return new Reweighting.Part(share, masses, values);
  }

  @Override
  public PlanStart.ClassStart start(int agents) {
    return new PlanStart.ClassStart(agents, spread, baseline);
  }
}
