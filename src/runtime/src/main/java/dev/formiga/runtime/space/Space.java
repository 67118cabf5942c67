package dev.formiga.runtime.space;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The states or the actions of a plant. Each is a <i>point</i>: one number for each variable. The
 * points of a finite space are also numbered from 0, by their <i>index</i>.
 */
public sealed interface Space extends Encoder.Encodable
    permits NamedSpace, ProductSpace, CellSpace, RealSpace {
  /** The variables' names, in the order of a point's coordinates. */
  List<String> variables();

  /** The number of coordinates in a point. */
  default int dimension() {
    return variables().size();
  }

  /** The number of points, or 0 for a continuous space. */
  int size();

  /** Writes the coordinates at an index into {@code point}, from {@code offset} on. */
  void point(int index, double[] point, int offset);

  /** The coordinates at an index, in a new array. */
  default double[] point(int index) {
    double[] point = new double[dimension()];
    point(index, point, 0);
    return point;
  }

  /** The axis of the variable at this position, or null if it has none, as a map's row has not. */
  default @Nullable Axis axis(int variable) {
    return null;
  }

  /** The names of the values 0, 1, ... of the variable at this position, or none. */
  default List<String> valueNames(int variable) {
    Axis axis = axis(variable);
    return axis == null ? List.of() : axis.valueNames();
  }

  /** The name of a variable's value, or null if that value has none. */
  default @Nullable String valueName(int variable, double value) {
    List<String> names = valueNames(variable);
    return value == (int) value && value >= 0 && value < names.size()
        ? names.get((int) value)
        : null;
  }

  /** The value of a variable that has this name, or NaN if none has. */
  default double valueOf(int variable, String name) {
    int position = valueNames(variable).indexOf(name);
    return position < 0 ? Double.NaN : position;
  }

  /** A variable's value as people write it: its name, or else the number. */
  default String format(int variable, double value) {
    String name = valueName(variable, value);
    return name == null ? format(value) : name;
  }

  /** The axis of the variable at this position if it is periodic, and otherwise null. */
  default @Nullable Axis circle(int variable) {
    Axis axis = axis(variable);
    return axis != null && axis.isPeriodic() ? axis : null;
  }

  /** A variable's {@code value − from}, which goes the short way round if it is periodic. */
  default double difference(int variable, double value, double from) {
    Axis circle = circle(variable);
    return circle == null ? value - from : circle.difference(value, from);
  }

  /** A variable's value, put back into its range if it is periodic. */
  default double wrap(int variable, double value) {
    Axis circle = circle(variable);
    return circle == null ? value : circle.wrap(value);
  }

  /**
   * Each variable's mean, given the probability of each index. That of a periodic variable is its
   * mean direction.
   */
  default double[] mean(double[] probabilities) {
    double[] mean = new double[dimension()];
    double[] sines = new double[mean.length];
    double[] point = new double[mean.length];
    for (int index = 0; index < probabilities.length; index++) {
      if (probabilities[index] == 0) continue;
      point(index, point, 0);
      for (int v = 0; v < mean.length; v++) {
        Axis circle = circle(v);
        if (circle == null) {
          mean[v] += probabilities[index] * point[v];
        } else {
          mean[v] += probabilities[index] * Math.cos(circle.radians(point[v]));
          sines[v] += probabilities[index] * Math.sin(circle.radians(point[v]));
        }
      }
    }
    for (int v = 0; v < mean.length; v++) {
      Axis circle = circle(v);
      if (circle != null) mean[v] = circle.direction(mean[v], sines[v]);
    }
    return mean;
  }

  /** The index nearest to a point, or −1 if the point is not finite or is well outside. */
  int locate(double[] point);

  /** Like {@link #locate}, but a finite point beyond a range counts as that range's end. */
  default int nearest(double[] point) {
    return locate(point);
  }

  /** Whether a law over this space can be trusted at the point. */
  default boolean contains(double[] point) {
    return locate(point) >= 0;
  }

  /** The name of the point at an index, or its coordinates as in {@code row=3 col=4}. */
  default String name(int index) {
    return describe(point(index));
  }

  /** A point's coordinates, as in {@code level=3.2 speed=0}. */
  default String describe(double[] point) {
    StringJoiner text = new StringJoiner(" ");
    for (int i = 0; i < dimension(); i++) text.add(variables().get(i) + "=" + format(i, point[i]));
    return text.toString();
  }

  /** The index of the point with this name, or −1. Only named and binary spaces have names. */
  default int indexOf(String name) {
    return -1;
  }

  /** A coordinate as people write it: to 12 digits, with no exponent and no trailing zeros. */
  static String format(double value) {
    if (!Double.isFinite(value)) return Double.toString(value);
    return new BigDecimal(value, new MathContext(12)).stripTrailingZeros().toPlainString();
  }

  /** Reads what {@link #write} wrote. */
  static Space read(Decoder in) {
    int kind = in.i32();
    return switch (kind) {
      case NamedSpace.KIND -> new NamedSpace(in.text(), in.texts());
      case ProductSpace.KIND -> ProductSpace.read(in);
      case CellSpace.KIND, CellSpace.EXTENDED_KIND ->
          CellSpace.read(in, kind == CellSpace.EXTENDED_KIND);
      case RealSpace.KIND -> new RealSpace(in.texts());
      default -> throw new IllegalArgumentException("unknown kind of space " + kind);
    };
  }
}
