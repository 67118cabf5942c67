package dev.formiga.fleet.page;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.formiga.control.internal.numerics.Circular;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The states at which a law is drawn: a line of them, a plane or a map.
 *
 * @param y null for a line
 * @param points row by row; null at a wall
 * @param note what was left out, for the reader
 */
record Slice(
    ChartAxis x,
    @Nullable ChartAxis y,
    boolean map,
    List<double @Nullable []> points,
    String note) {
  private static final int LISTED = 32;
  private static final int LINE = 256;
  private static final int PLANE = 128;
  private static final int REAL = 48;

  /** A slice that shows the visited states, as far as one can. */
  static Slice of(Space space, List<double[]> visited) {
    if (space instanceof CellSpace cells) return map(cells, visited);
    if (space instanceof NamedSpace || (space instanceof ProductSpace p && p.isBinary())) {
      return list(space, visited);
    }
    int max = space.dimension() == 1 ? LINE : PLANE;
    List<ChartAxis> axes = new ArrayList<>();
    double[] held = new double[space.dimension()];
    boolean thinned = false;
    for (int i = 0; i < held.length; i++) {
      DoubleSummaryStatistics seen = values(visited, i).summaryStatistics();
      held[i] = seen.getAverage();
      if (space instanceof ProductSpace product && space.size() > 0) {
        Axis axis = product.axes().get(i);
        axes.add(ChartAxis.of(axis, max));
        if (axis.isPeriodic()) held[i] = Circular.mean(axis, values(visited, i).toArray(), null);
        held[i] = axis.value(seen.getCount() == 0 ? axis.size() / 2 : axis.nearest(held[i]));
        thinned |= axis.size() > max;
      } else {
        double reach = seen.getMax() > seen.getMin() ? 0 : 1;
        axes.add(
            ChartAxis.range(
                space.variables().get(i),
                Math.min(held[i], seen.getMin()) - reach,
                Math.max(held[i], seen.getMax()) + reach,
                REAL));
      }
    }
    return through(held, axes, thinned ? "At most " + max + " points of an axis are shown. " : "");
  }

  private static DoubleStream values(List<double[]> visited, int variable) {
    return visited.stream().mapToDouble(point -> point[variable]).filter(ChartAxis::reaches);
  }

  /** The two variables with the most points vary, and the others are held. */
  private static Slice through(double[] held, List<ChartAxis> axes, String note) {
    List<Integer> order =
        IntStream.range(0, held.length)
            .boxed()
            .sorted(comparingInt(i -> -axes.get(i).count()))
            .toList();
    ChartAxis x = axes.get(order.get(0));
    ChartAxis y = held.length > 1 ? axes.get(order.get(1)) : null;
    List<double @Nullable []> points = new ArrayList<>();
    for (int row = 0; row < (y == null ? 1 : y.count()); row++) {
      for (double value : x.values()) {
        double[] point = held.clone();
        point[order.get(0)] = value;
        if (y != null) point[order.get(1)] = y.values()[row];
        points.add(point);
      }
    }
    List<String> others =
        order.stream()
            .skip(2)
            .map(i -> axes.get(i).label() + " = " + shown(axes.get(i), held[i]))
            .toList();
    String fixed =
        others.isEmpty()
            ? ""
            : "Held fixed: " + PageData.clip(String.join(", ", others), 200) + ".";
    return new Slice(x, y, false, points, note + fixed);
  }

  /** A listed value is shown as its axis names it. */
  private static String shown(ChartAxis axis, double value) {
    for (int k = 0; k < axis.names().size(); k++) {
      if (axis.values()[k] == value) return axis.names().get(k);
    }
    return String.format(Locale.ROOT, "%.3g", value);
  }

  /** The extra variables are held at the combination that was visited most. */
  private static Slice map(CellSpace cells, List<double[]> visited) {
    int[] visits = new int[cells.perCell()];
    visited.stream()
        .mapToInt(cells::nearest)
        .filter(index -> index >= 0)
        .forEach(index -> visits[index % visits.length]++);
    int held = 0;
    for (int extra = 1; extra < visits.length; extra++) {
      if (visits[extra] > visits[held]) held = extra;
    }
    MapBlocks blocks = new MapBlocks(cells, PLANE);
    List<double @Nullable []> points = new ArrayList<>();
    for (int block = 0; block < blocks.count(); block++) {
      int cell = blocks.index(block);
      points.add(cell < 0 ? null : cells.point(cell * cells.perCell() + held));
    }
    String note =
        blocks.side() == 1
            ? ""
            : "One cell stands for each block of %1$s × %1$s.".formatted(blocks.side());
    if (cells.perCell() > 1)
      note += " Held fixed: " + PageData.clip(cells.extras().name(held), 200) + ".";
    return new Slice(blocks.across(), blocks.down(), true, points, note.strip());
  }

  private static Slice list(Space space, List<double[]> visited) {
    int[] indices = Bins.pick(space.size(), LISTED);
    String note = "";
    if (indices.length < space.size()) {
      int[] frequent = mostVisited(space, visited);
      if (frequent.length > 0) indices = frequent;
      note =
          String.format(
              Locale.ROOT,
              "Of %,d states, %d are shown%s.",
              space.size(),
              indices.length,
              frequent.length > 0 ? ": those visited most" : "");
    }
    List<double @Nullable []> points = new ArrayList<>();
    for (int index : indices) points.add(space.point(index));
    String label = space instanceof NamedSpace ? space.variables().get(0) : "state";
    if (space instanceof ProductSpace) {
      note +=
          " A state’s digits are " + PageData.clip(String.join(", ", space.variables()), 200) + ".";
    }
    return new Slice(
        ChartAxis.named(label, Arrays.stream(indices).mapToObj(space::name).toList()),
        null,
        false,
        points,
        note);
  }

  private static int[] mostVisited(Space space, List<double[]> visited) {
    Map<Integer, Long> visits =
        visited.stream()
            .map(space::locate)
            .filter(index -> index >= 0)
            .collect(groupingBy(m -> m, TreeMap::new, counting()));
    return visits.entrySet().stream()
        .sorted(Map.Entry.<Integer, Long>comparingByValue().reversed())
        .limit(LISTED)
        .mapToInt(Map.Entry::getKey)
        .sorted()
        .toArray();
  }
}
