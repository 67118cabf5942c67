package dev.formiga.fleet.page;

import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * One side of a heat map.
 *
 * @param names each cell's name, or none if the cells are evenly spaced numbers
 * @param values where each cell stands
 */
@SuppressWarnings("ArrayRecordComponent")
public record ChartAxis(String label, List<String> names, double[] values) {
  private static final int NAME_LENGTH = 60;

  /**
   * Whether an axis can show a value. It cannot show the NaN or huge state of an unstable plant.
   */
  public static boolean reaches(double value) {
    return Math.abs(value) < 1e12;
  }

  /** Evenly spaced cells, by the centres of the first and the last. */
  public static ChartAxis range(String label, double from, double to, int count) {
    double[] values = new double[count];
    Arrays.setAll(values, i -> i == count - 1 ? to : from + i * (to - from) / (count - 1));
    return new ChartAxis(label, List.of(), values);
  }

  /** Named cells, which stand at 0, 1, 2 and so on. */
  public static ChartAxis named(String label, List<String> names) {
    return new ChartAxis(label, names, range(label, 0, names.size() - 1, names.size()).values());
  }

  /** An axis's points, or {@code max} of them. */
  public static ChartAxis of(Axis axis, int max) {
    if (axis.isRange())
      return range(
          axis.name(), axis.min(), axis.value(axis.size() - 1), Math.min(max, axis.size()));
    double[] values = Arrays.stream(Bins.pick(axis.size(), max)).mapToDouble(axis::value).toArray();
    Space line = new ProductSpace(List.of(axis));
    return new ChartAxis(
        axis.name(),
        Arrays.stream(values).mapToObj(value -> line.format(0, value)).toList(),
        values);
  }

  /** The number of cells. */
  public int count() {
    return values.length;
  }

  /** The axis in the form that heatmap.js takes. */
  public Map<String, Object> data() {
    String title = PageData.clip(label, NAME_LENGTH);
    if (names.isEmpty()) {
      return Map.of("label", title, "from", values[0], "to", values[count() - 1], "count", count());
    }
    return Map.of(
        "label",
        title,
        "names",
        names.stream().map(name -> PageData.clip(name, NAME_LENGTH)).toList());
  }
}
