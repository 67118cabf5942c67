package dev.formiga.control.replan;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.scenario.PlanStart;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.Coupling;
import dev.formiga.control.solve.finite.FiniteHorizonSolver;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.LawSink;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ObjIntConsumer;

/**
 * Finds the states from which no law can avoid what is forbidden. An outage or a new forecast may
 * leave a few agents in them. Those take their safe action under any plan, and must not keep the
 * rest of the fleet from having one.
 */
final class DeadEnds {
  /** The greatest share of a class that a plan may leave out. */
  static final double MAX_SHARE = 0.05;

  private DeadEnds() {}

  /**
   * A plan's start with no agent at a dead end, or nothing if it has none there.
   *
   * @throws dev.formiga.control.io.InputException if too many agents are at one
   */
  static Optional<List<PlanStart.ClassStart>> leaveOut(Scenario model) {
    PlanStart start = model.planStart().orElseThrow();
    List<PlanStart.ClassStart> classes = new ArrayList<>();
    boolean any = false;
    for (PlanStart.ClassStart each : start.classes()) {
      double[] spread = each.spread().clone();
      if (spread.length == 0) return Optional.empty();
      Scenario own = model.classes().get(classes.size()).scenario();
      // A class with no grid can forbid nothing, so it has no dead end.
      double[] value =
          own.plant() instanceof FinitePlant ? firstValues(own) : new double[spread.length];
      double share = 0;
      for (int x = 0; x < spread.length; x++) {
        if (Double.isFinite(value[x])) continue;
        share += spread[x];
        spread[x] = 0;
      }
      if (share > MAX_SHARE)
        throw model
            .location()
            .near("replan")
            .error(
                "by step %d, %s%% of the agents are where no law can avoid what is forbidden"
                    .formatted(start.step(), Numbers.show(100 * share, 2)),
                "Lengthen the horizon, so that plans see it sooner, or forbid less");
      any |= share > 0;
      classes.add(new PlanStart.ClassStart(each.agents(), spread, each.baseline()));
    }
    return any ? Optional.of(classes) : Optional.empty();
  }

  /** V_0 of one agent with no objective, which is infinite at just those states. */
  private static double[] firstValues(Scenario own) {
    Coupling coupling = Synthesizer.coupling(new FiniteMdp(own.forOneAgent()));
    ObjIntConsumer<double[]> backup = (value, t) -> coupling.backup(t, value, value, LawSink.NONE);
    double[] value = FiniteHorizonSolver.deadEnds(coupling.mdp(), backup);
    for (int t = own.schedule().horizon() - 1; t >= 0; t--) backup.accept(value, t);
    return value;
  }
}
