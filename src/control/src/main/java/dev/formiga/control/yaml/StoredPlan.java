package dev.formiga.control.yaml;

import dev.formiga.control.model.population.PlannedSeries;
import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;

/** The planned series as they follow the model in a controller: a count, then names and values. */
final class StoredPlan {
  private StoredPlan() {}

  /** Writes the series, or nothing if there are none. */
  static void write(PlannedSeries planned, OutputStream stream) throws IOException {
    if (planned.series().isEmpty()) return;
    Encoder out = new Encoder((bytes, count) -> stream.write(bytes, 0, count));
    out.i32(planned.series().size());
    for (Map.Entry<String, double[]> series : planned.series().entrySet()) {
      out.text(series.getKey());
      out.f64s(series.getValue());
    }
    out.flush();
  }

  /** Reads what is left of a buffer. */
  static PlannedSeries read(ByteBuffer rest) {
    byte[] bytes = new byte[rest.remaining()];
    rest.get(bytes);
    Decoder in = Decoder.of(bytes);
    Map<String, double[]> series = new LinkedHashMap<>();
    for (int left = bytes.length < Integer.BYTES ? 0 : in.count(Long.BYTES); left > 0; left--)
      series.put(in.text(), in.f64s());
    return new PlannedSeries(series);
  }
}
