package dev.formiga.simulator.metrics;

import dev.formiga.control.expr.Scope;
import dev.formiga.control.expr.Signal;
import dev.formiga.runtime.Schedule;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.result.Series;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The signals over a run, as the plant felt them and, where that differs, as they were designed.
 */
final class SignalSeries {
  private SignalSeries() {}

  static List<Series> of(TrialContext context) {
    Scope real = context.scenario.plant().scope();
    Scope designed = context.written.plant().scope();
    List<Series> all = new ArrayList<>();
    for (int i = 0; i < real.signals().size(); i++) {
      Signal signal = real.signals().get(i);
      double[] felt = overRun(signal, real, context);
      double[] known = overRun(designed.signals().get(i), designed, context);
      all.add(
          new Series(
              Series.Kind.SIGNAL,
              signal.name(),
              felt,
              null,
              null,
              Arrays.equals(felt, known) ? null : known));
    }
    return all;
  }

  private static double[] overRun(Signal signal, Scope scope, TrialContext context) {
    Schedule schedule = context.scenario.schedule();
    int steps = context.timeline.steps;
    if (schedule.isEndless() || !schedule.repeats()) return signal.values(scope, steps);
    double[] cycle = signal.values(scope, schedule.horizon());
    return IntStream.rangeClosed(0, steps)
        .mapToDouble(t -> cycle[context.timeline.tick(t)])
        .toArray();
  }
}
