package dev.formiga.runtime.space;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One variable: evenly spaced points that stand for a continuous range, or a list of values. A
 * <i>periodic</i> range is a circle, such as an angle: its two ends are the same place.
 */
public final class Axis {
  /** How far beyond a range's end a reading may lie, as a share of the range. */
  private static final double MARGIN = 0.05;

  private final String name;
  private final int size;
  private final double min;
  private final double max;
  private final double[] values; // empty for a range
  private final List<String> valueNames;
  private final double spacing;
  private final double margin;
  private final boolean rising;
  private final boolean periodic;

  private Axis(
      String name,
      int size,
      double min,
      double max,
      double[] values,
      List<String> valueNames,
      double spacing,
      boolean periodic) {
    Decoder.require(Double.isFinite(max - min), "an axis is not finite");
    this.name = name;
    this.size = size;
    this.min = min;
    this.max = max;
    this.values = values;
    this.valueNames = valueNames;
    this.spacing = spacing;
    this.periodic = periodic;
    boolean ordered = true;
    for (int i = 1; i < values.length; i++) ordered &= values[i - 1] < values[i];
    this.rising = ordered;
    this.margin = Math.max(spacing / 2, values.length == 0 ? MARGIN * (max - min) : 0);
  }

  /** At least two evenly spaced points from {@code min} to {@code max}. */
  public static Axis range(String name, double min, double max, int points) {
    Decoder.require(points >= 2 && min < max, "a range is empty");
    return new Axis(
        name, points, min, max, new double[0], List.of(), (max - min) / (points - 1), false);
  }

  /**
   * At least two points around a circle, (max − min)/points apart. The first is {@code min}, and
   * {@code max} is the same place one turn later.
   */
  public static Axis periodic(String name, double min, double max, int points) {
    Decoder.require(points >= 2 && min < max, "a range is empty");
    return new Axis(name, points, min, max, new double[0], List.of(), (max - min) / points, true);
  }

  /** A range with no points, for a plant that is designed without a grid. */
  public static Axis continuous(String name, double min, double max, boolean periodic) {
    Decoder.require(min < max, "a range is empty");
    return new Axis(name, 0, min, max, new double[0], List.of(), 0, periodic);
  }

  /** Distinct values, in the order given. */
  public static Axis values(String name, double... values) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    double gap = values.length > 1 ? Double.POSITIVE_INFINITY : 0;
    for (int i = 1; i < sorted.length; i++) gap = Math.min(gap, sorted[i] - sorted[i - 1]);
    Decoder.require(values.length == 1 || gap > 0, "an axis has no values, or one twice");
    return new Axis(
        name,
        values.length,
        sorted[0],
        sorted[sorted.length - 1],
        values.clone(),
        List.of(),
        gap,
        false);
  }

  /** The values 0, 1, 2 and so on, each with a name of its own. */
  public static Axis named(String name, List<String> valueNames) {
    int size = valueNames.size();
    Decoder.require(
        size > 0 && Set.copyOf(valueNames).size() == size, "an axis has no values, or one twice");
    double[] values = new double[size];
    Arrays.setAll(values, index -> index);
    return new Axis(
        name, size, 0, size - 1, values, List.copyOf(valueNames), Math.min(1, size - 1), false);
  }

  /** The name of each value in order, or none if the values are plain numbers. */
  public List<String> valueNames() {
    return valueNames;
  }

  /** The variable's name. */
  public String name() {
    return name;
  }

  /** The number of points, which is 0 if it is {@link #continuous}. */
  public int size() {
    return size;
  }

  /** The least value. */
  public double min() {
    return min;
  }

  /** The greatest value. On a periodic axis it is no point, but {@link #min} one turn later. */
  public double max() {
    return max;
  }

  /** Whether the points stand for a continuous range. */
  public boolean isRange() {
    return values.length == 0;
  }

  /** Whether the range is a circle. */
  public boolean isPeriodic() {
    return periodic;
  }

  /**
   * The same place on a periodic axis, in [min, max), or NaN if the value is not finite. Any other
   * axis returns the value as it is.
   */
  public double wrap(double value) {
    if (!periodic || (value >= min && value < max)) return value;
    double rest = (value - min) % (max - min);
    double wrapped = rest < 0 ? max + rest : min + rest;
    return wrapped >= max || wrapped < min ? min : wrapped; // rounding can reach an end
  }

  /** {@code value − from}, which on a periodic axis goes the short way round. */
  public double difference(double value, double from) {
    double gap = value - from;
    return periodic ? gap - (max - min) * Math.rint(gap / (max - min)) : gap;
  }

  /** A value on a periodic axis as an angle, with 2π for each turn. */
  public double radians(double value) {
    return 2 * Math.PI / (max - min) * value;
  }

  /** The value on a periodic axis whose {@link #radians} have a cosine and a sine in this ratio. */
  public double direction(double cosine, double sine) {
    return wrap(Math.atan2(sine, cosine) / radians(1));
  }

  /** The least distance between two points. */
  public double spacing() {
    return spacing;
  }

  /** How far beyond either end a reading still counts as that end. */
  public double margin() {
    return margin;
  }

  /** The value at a point. On a periodic axis, indices past either end go on along the line. */
  public double value(int index) {
    if (!isRange()) return values[index];
    return index == size - 1 && !periodic ? max : index * spacing + min;
  }

  /**
   * Whether a reading is a number and no more than {@link #margin} outside. A circle has no
   * outside.
   */
  public boolean admits(double value) {
    if (periodic) return Double.isFinite(value);
    return value >= min - margin && value <= max + margin;
  }

  /** The point nearest to a finite value. */
  public int nearest(double value) {
    if (periodic) return (int) ((wrap(value) - min) / spacing + 0.5) % size;
    if (isRange()) return Math.max(0, Math.min(size - 1, (int) ((value - min) / spacing + 0.5)));
    double within = Math.max(min, Math.min(max, value));
    int above = rising ? Arrays.binarySearch(values, within) : 0;
    if (above < 0) above = -above - 1;
    int best = Math.max(0, above - 1);
    for (int i = best + 1; i < (rising ? Math.min(size, above + 1) : size); i++) {
      if (Math.abs(values[i] - within) < Math.abs(values[best] - within)) best = i;
    }
    return best;
  }

  void write(Encoder out) throws IOException {
    out.text(name);
    out.f64s(valueNames.isEmpty() ? values : new double[0]);
    if (!isRange() && valueNames.isEmpty()) return;
    out.f64(min);
    out.f64(max);
    int points = Math.max(1, size); // No range has one point, so 1 stands for none.
    out.i32(periodic ? -points : isRange() ? points : 0);
    if (!isRange()) out.texts(valueNames);
  }

  static Axis read(Decoder in) {
    String name = in.text();
    double[] values = in.f64s();
    if (values.length > 0) return values(name, values);
    double min = in.f64();
    double max = in.f64();
    int points = in.i32();
    if (points == 0) return named(name, in.texts());
    if (Math.abs(points) == 1) return continuous(name, min, max, points < 0);
    return points < 0 ? periodic(name, min, max, -points) : range(name, min, max, points);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Axis that
        && name.equals(that.name)
        && size == that.size
        && min == that.min
        && max == that.max
        && periodic == that.periodic
        && valueNames.equals(that.valueNames)
        && Arrays.equals(values, that.values);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, size);
  }
}
