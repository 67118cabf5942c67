package dev.formiga.runtime.space;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every combination of some axes' points, the first varying slowest. With no axes, there is one
 * point. With an axis that has no points, the space is continuous.
 */
public final class ProductSpace implements Space {
  static final int KIND = 2;

  private final Axis[] axes;
  private final List<String> variables;
  private final boolean binary;
  private final int size;

  /** The product of the axes. */
  public ProductSpace(List<Axis> axes) {
    this(axes, false);
  }

  private ProductSpace(List<Axis> axes, boolean binary) {
    this.axes = axes.toArray(new Axis[0]);
    this.binary = binary;
    List<String> names = new ArrayList<>();
    long count = 1;
    for (Axis axis : axes) {
      names.add(axis.name());
      count *= axis.size();
      Decoder.require(count <= Integer.MAX_VALUE, "a space has too many members");
      Decoder.require(!binary || axis.size() == 2, "a binary variable has other than two values");
    }
    this.variables = List.copyOf(names);
    this.size = (int) count;
  }

  /** Variables that are 0 or 1. A point's name is its digits, the first variable leftmost. */
  public static ProductSpace binary(List<String> variables) {
    return new ProductSpace(variables.stream().map(name -> Axis.values(name, 0, 1)).toList(), true);
  }

  /** The axes, in order. */
  public List<Axis> axes() {
    return List.of(axes);
  }

  /** Whether points are named by their digits. */
  public boolean isBinary() {
    return binary;
  }

  @Override
  public List<String> variables() {
    return variables;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void point(int index, double[] point, int offset) {
    int rest = index;
    for (int i = axes.length - 1; i > 0; i--) {
      point[offset + i] = axes[i].value(rest % axes[i].size());
      rest /= axes[i].size();
    }
    if (axes.length > 0) point[offset] = axes[0].value(rest);
  }

  @Override
  public Axis axis(int variable) {
    return axes[variable];
  }

  @Override
  public int locate(double[] point) {
    return index(point, 0, false);
  }

  @Override
  public int nearest(double[] point) {
    return index(point, 0, true);
  }

  /** A continuous space holds every finite point, since its ranges only give the scale. */
  @Override
  public boolean contains(double[] point) {
    if (size > 0) return locate(point) >= 0;
    for (int i = 0; i < axes.length; i++) {
      if (!Double.isFinite(point[i])) return false;
    }
    return true;
  }

  /** {@link #locate}, or with clamp {@link #nearest}, of the coordinates from an offset on. */
  int index(double[] point, int offset, boolean clamp) {
    if (size == 0) return -1;
    int index = 0;
    for (int i = 0; i < axes.length; i++) {
      double value = point[offset + i];
      if (!Double.isFinite(value) || !(clamp || axes[i].admits(value))) return -1;
      index = index * axes[i].size() + axes[i].nearest(value);
    }
    return index;
  }

  @Override
  public String name(int index) {
    return binary ? Long.toBinaryString((long) size + index).substring(1) : Space.super.name(index);
  }

  @Override
  public int indexOf(String name) {
    if (!binary || name.length() != axes.length) return -1;
    int index = 0;
    for (int i = 0; i < axes.length; i++) {
      int digit = name.charAt(i) - '0';
      if (digit != 0 && digit != 1) return -1;
      index = 2 * index + digit;
    }
    return index;
  }

  @Override
  public void write(Encoder out) throws IOException {
    out.i32(KIND);
    out.i32(binary ? 1 : 0);
    out.i32(axes.length);
    for (Axis axis : axes) axis.write(out);
  }

  static ProductSpace read(Decoder in) {
    boolean binary = in.i32() != 0;
    List<Axis> axes = new ArrayList<>();
    for (int left = in.count(Long.BYTES); left > 0; left--) axes.add(Axis.read(in));
    return new ProductSpace(axes, binary);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ProductSpace that
        && binary == that.binary
        && axes().equals(that.axes());
  }

  @Override
  public int hashCode() {
    return variables.hashCode();
  }
}
