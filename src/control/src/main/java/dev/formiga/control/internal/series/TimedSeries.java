package dev.formiga.control.internal.series;

import dev.formiga.control.internal.files.RowTimes;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;

/** A series that is read by time: its value at step t is the one at origin + t·period. */
final class TimedSeries implements StepSeries {
  /** A gap of more than this many usual spacings is a hole, which is not bridged. */
  private static final int HOLE = 10;

  private final TimedValues values;
  private final RowTimes rows;
  private final ColumnKeys keys;
  private final double origin;
  private final double spacing;

  /** Times that differ by less than this many seconds differ only by rounding. */
  private final double rounding;

  TimedSeries(TimedValues values, ColumnKeys keys, double origin) {
    this.values = values;
    this.keys = keys;
    this.origin = origin;
    rows = values.rows();
    spacing = rows.usualSpacing();
    rounding = Math.max(1e-6 * Math.min(1, rows.step()), 4 * Math.ulp(origin));
  }

  @Override
  public StepSeries startingAt(double time) {
    return followsClock() ? new TimedSeries(values, keys, time) : this;
  }

  @Override
  public boolean followsClock() {
    return rows.isDated() && keys.from() == null;
  }

  @Override
  public double at(long step) {
    double time = origin + (double) step * rows.step();
    return switch (keys.between()) {
      case LINEAR -> linear(step, time);
      case HOLD -> held(step, time);
      case MEAN -> mean(step, time);
    };
  }

  private double linear(long step, double time) {
    int before = rowBefore(step, time);
    double since = time - values.seconds(before);
    if (since <= rounding) return values.value(before);
    double share = since / gapAfter(before, step, time);
    return values.value(before) + share * (values.value(before + 1) - values.value(before));
  }

  /** A row holds for the usual spacing, even if it is the last or a hole follows it. */
  private double held(long step, double time) {
    int before = rowBefore(step, time);
    if (time - values.seconds(before) > Math.max(rounding, spacing - rounding))
      gapAfter(before, step, time);
    return values.value(before);
  }

  private double mean(long step, double time) {
    int first = values.floor(time - rounding) + 1;
    int last = values.floor(time + rows.step() - rounding);
    if (first > last) return held(step, time);
    // The rows must cover the whole step, but for gaps that are not holes.
    if (values.seconds(first) - time > HOLE * spacing) throw uncovered(first - 1, step, time);
    if (time + rows.step() - values.seconds(last) > HOLE * spacing + rounding)
      throw uncovered(last, step, time);
    double sum = 0;
    for (int i = first; i <= last; i++) {
      if (i < last) gapAfter(i, step, time);
      sum += values.value(i);
    }
    return sum / (last - first + 1);
  }

  private int rowBefore(long step, double time) {
    int before = values.floor(time + rounding);
    if (before < 0) throw uncovered(before, step, time);
    return before;
  }

  /** The seconds from a row to the next. There must be a next one, with no hole before it. */
  private double gapAfter(int index, long step, double time) {
    if (index == values.size() - 1) throw uncovered(index, step, time);
    double gap = values.seconds(index + 1) - values.seconds(index);
    if (gap > HOLE * spacing + rounding) throw uncovered(index, step, time);
    return gap;
  }

  /** The refusal of a step that falls after a row, or before the first if the index is −1. */
  private InputException uncovered(int index, long step, double time) {
    String needed = "step " + step + rows.describe(time) + " needs a value";
    String name = keys.time().owner();
    String other =
        rows.isDated() && keys.from() == null
            ? ", or change start. To use other days, add from: with the file's time for step 0"
            : "";
    if (index < 0)
      return rows.error(
          0,
          name + " begins with this row" + rows.describe(values.seconds(0)) + ", and " + needed,
          "Get a file that begins earlier" + other);
    if (index == values.size() - 1)
      return rows.error(
          values.rank(index),
          name + " ends with this row" + rows.describe(values.seconds(index)) + ", and " + needed,
          "Get a file that goes on for longer, or use fewer steps" + other);
    return rows.error(
        values.rank(index),
        name
            + " has a hole of "
            + Numbers.show((values.seconds(index + 1) - values.seconds(index)) / spacing, 4)
            + " usual spacings between this row and line "
            + rows.line(values.rank(index + 1))
            + ", and "
            + needed,
        "Add the missing rows: a gap of over " + HOLE + " spacings is not bridged");
  }
}
