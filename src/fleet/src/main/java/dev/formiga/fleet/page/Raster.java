package dev.formiga.fleet.page;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Map;

/** A heat map's values in one byte each, for {@code unpack} in heatmap.js. */
public final class Raster {
  private static final int TOP = 254;
  private static final int WALL = 255;

  private Raster() {}

  /**
   * value ≈ min + (max − min)·(byte/254)², which is within 0.4% of the range and finer near the
   * least value. Only the least value itself becomes 0, so a small probability never reads as none.
   */
  public static Map<String, Object> pack(double[] values) {
    DoubleSummaryStatistics range =
        Arrays.stream(values).filter(Double::isFinite).summaryStatistics();
    double min = range.getCount() == 0 ? 0 : range.getMin();
    double max = range.getCount() == 0 ? 0 : range.getMax();
    byte[] bytes = new byte[values.length];
    for (int i = 0; i < values.length; i++) {
      if (!Double.isFinite(values[i])) {
        bytes[i] = (byte) WALL;
      } else if (values[i] > min) {
        bytes[i] = (byte) Math.max(1, Math.round(TOP * Math.sqrt((values[i] - min) / (max - min))));
      }
    }
    return Map.of("min", min, "max", max, "bytes", bytes);
  }
}
