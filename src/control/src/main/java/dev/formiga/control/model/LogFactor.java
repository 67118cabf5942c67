package dev.formiga.control.model;

import dev.formiga.control.internal.numerics.LogSum;
import dev.formiga.control.model.Distribution.MixturePart;
import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.space.Space;
import java.util.stream.Stream;

/** The logarithm of one factor of a point's weight in a {@link Distribution}. */
interface LogFactor {
  /** Its value for the member at an index, with the variables' values in the slots. */
  double at(int index, double[] slots);

  /** Gives no weight where a condition holds. */
  static LogFactor forbidding(Expression condition) {
    return (index, at) -> {
      double value = condition.evaluate(at);
      return value == 0 ? 0 : Double.isNaN(value) ? value : Double.NEGATIVE_INFINITY;
    };
  }

  /**
   * A normal density, without its constant. The slot is −1 for a position in metres, which is
   * computed from the variables.
   */
  static LogFactor normal(
      Space space, int slot, Expression value, Expression mean, Expression std) {
    return (index, at) -> {
      double spread = std.evaluate(at);
      double centre = mean.evaluate(at);
      double gap =
          slot < 0 ? value.evaluate(at) - centre : space.difference(slot, at[slot], centre);
      double z = gap / spread;
      return -z * z / 2 - Math.log(spread);
    };
  }

  /** The weighted sum of some parts. */
  static LogFactor mixture(MixturePart[] parts) {
    double[] logShares = Stream.of(parts).mapToDouble(part -> Math.log(part.weight())).toArray();
    return (index, at) -> {
      double total = Double.NEGATIVE_INFINITY;
      for (int i = 0; i < parts.length; i++) {
        double log = logShares[i] + parts[i].logWeight(index, at);
        if (log != Double.NEGATIVE_INFINITY) total = LogSum.of(total, log);
      }
      return total;
    };
  }
}
