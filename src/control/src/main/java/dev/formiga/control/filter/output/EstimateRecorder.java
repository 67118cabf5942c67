package dev.formiga.control.filter.output;

import dev.formiga.control.filter.Filter;
import dev.formiga.control.filter.ReadingSeries;
import java.util.List;

/** Takes note of each step of a filter's run over a series. */
public interface EstimateRecorder {
  /** Called once the filter has taken a step's reading. */
  void record(Filter filter, double[] reading);

  /** Filters a whole series, showing each step to the recorders. */
  static void run(Filter filter, ReadingSeries series, List<EstimateRecorder> recorders) {
    series.forEach(
        (action, reading) -> {
          filter.next(action, reading);
          for (EstimateRecorder recorder : recorders) recorder.record(filter, reading);
        });
  }
}
