package dev.formiga.control.yaml;

import dev.formiga.control.model.output.LiveCondition;
import dev.formiga.control.model.population.PlannedSeries;
import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What follows the model in a controller: the planned series, then the conditions to watch for. */
record StoredPlan(PlannedSeries planned, List<LiveCondition> conditions) {
  /** Writes each list after its count. Empty lists at the end are left out. */
  void write(OutputStream stream) throws IOException {
    if (planned.series().isEmpty() && conditions.isEmpty()) return;
    Encoder out = new Encoder((bytes, count) -> stream.write(bytes, 0, count));
    out.i32(planned.series().size());
    for (Map.Entry<String, double[]> series : planned.series().entrySet()) {
      out.text(series.getKey());
      out.f64s(series.getValue());
    }
    if (!conditions.isEmpty()) out.i32(conditions.size());
    for (LiveCondition condition : conditions) {
      out.text(condition.name());
      out.text(condition.text());
      out.i32(condition.onTotals() ? 1 : 0);
    }
    out.flush();
  }

  /** Reads what is left of a buffer. */
  static StoredPlan read(ByteBuffer rest) {
    byte[] bytes = new byte[rest.remaining()];
    rest.get(bytes);
    Decoder in = Decoder.of(bytes);
    Map<String, double[]> series = new LinkedHashMap<>();
    for (int left = countOrZero(in); left > 0; left--) series.put(in.text(), in.f64s());
    List<LiveCondition> conditions = new ArrayList<>();
    for (int left = countOrZero(in); left > 0; left--)
      conditions.add(new LiveCondition(in.text(), in.text(), in.i32() != 0));
    return new StoredPlan(new PlannedSeries(series), conditions);
  }

  private static int countOrZero(Decoder in) {
    return in.remaining() < Integer.BYTES ? 0 : in.count(Long.BYTES);
  }
}
