package dev.formiga.fleet.dashboard;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryTest {
  @ParameterizedTest
  @ValueSource(doubles = {0.01, 15, 3600})
  void spansManyPeriodsInBoundedRoomAndKeepsASingleSpike(double period) {
    double span = Math.max(History.MIN_SPAN, History.PERIODS * period);
    History history = new History();
    history.period(period);
    History.Line line = new History.Line("chart", "peak", History.Keep.GREATEST);
    int moments = 9000;
    for (int i = 0; i <= moments; i++) {
      history.add(1.5 * span * i / moments, Map.of(line, i == moments / 2 ? 7.0 : 1.0));
      if (i % 100 == 0)
        assertTrue(((double[]) history.data(0).get("times")).length <= History.MAX_INTERVALS);
    }
    Map<String, Object> data = history.data(1.5 * span);
    double[] times = (double[]) data.get("times");
    assertTrue(times.length >= History.MAX_INTERVALS / 4, "intervals: " + times.length);
    assertEquals(-span, times[0], span / 100);
    assertEquals(0, times[times.length - 1], 1e-6);
    double[] values =
        (double[]) ((Map<?, ?>) ((Map<?, ?>) data.get("charts")).get("chart")).get("peak");
    assertEquals(1, Arrays.stream(values).filter(value -> value == 7).count());
  }
}
