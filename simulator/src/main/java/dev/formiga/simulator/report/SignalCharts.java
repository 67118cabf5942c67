package dev.formiga.simulator.report;

import static dev.formiga.fleet.page.PageData.clip;

import dev.formiga.control.expr.Scope;
import dev.formiga.control.expr.Signal;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.page.Bins;
import dev.formiga.runtime.Schedule;
import dev.formiga.simulator.result.Outcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The signals over a run. At most 12 are shown, each with up to 4 arrays of 400 numbers. */
final class SignalCharts {
  private static final int SHOWN = 12;

  private SignalCharts() {}

  /** Each signal as the design knew it and, where that differs, as the plant felt it. */
  static Map<String, Object> of(Outcome outcome) {
    Scenario scenario = outcome.scenario();
    Scope designed = scenario.plant().scope();
    List<Signal> signals = designed.signals();
    Scope real = signals.isEmpty() ? designed : scenario.inTruth().plant().scope();
    Bins bins = Trajectories.bins(outcome);
    List<Map<String, Object>> charts = new ArrayList<>();
    for (int i = 0; i < Math.min(SHOWN, signals.size()); i++) {
      double[] known = overRun(signals.get(i), designed, outcome);
      double[] felt = overRun(real.signals().get(i), real, outcome);
      Map<String, Object> chart = new LinkedHashMap<>();
      chart.put("name", clip(signals.get(i).name(), 80));
      chart.put("known", bins.mean(known));
      if (bins.width() > 1) {
        chart.put("low", bins.min(known));
        chart.put("high", bins.max(known));
      }
      if (!Arrays.equals(known, felt)) chart.put("felt", bins.mean(felt));
      charts.add(chart);
    }
    return Map.of("charts", charts, "total", signals.size());
  }

  private static double[] overRun(Signal signal, Scope scope, Outcome outcome) {
    Schedule schedule = outcome.scenario().schedule();
    int steps = outcome.setup().steps();
    if (schedule.isEndless() || !schedule.repeats()) return signal.values(scope, steps);
    double[] cycle = signal.values(scope, schedule.horizon());
    return IntStream.rangeClosed(0, steps).mapToDouble(t -> cycle[schedule.lawStep(t)]).toArray();
  }
}
