package dev.formiga.control.model;

import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.io.Location;
import java.util.List;
import java.util.Optional;
import org.apache.commons.statistics.distribution.NormalDistribution;

/** How one constant differs from plant to plant. */
public sealed interface Variation {
  /**
   * One plant's value.
   *
   * @param nominal the constant's own value
   * @param draw a uniform draw from [0, 1)
   */
  double value(double nominal, double draw);

  /** The table that it comes from, if any. Constants from one table share a draw, and so a row. */
  default Optional<String> table() {
    return Optional.empty();
  }

  /** Refuses numbers that make no distribution. */
  void require(Location at);

  /** The constant times Uniform(1 − spread, 1 + spread). */
  record Scaled(double spread) implements Variation {
    @Override
    public double value(double nominal, double draw) {
      return nominal * (1 + spread * (2 * draw - 1));
    }

    @Override
    public void require(Location at) {
      Checks.within(at, spread, 0, 1);
    }
  }

  /** Normal about the constant, in its units, and cut off at 0 so that it keeps its sign. */
  record Gaussian(double std) implements Variation {
    private static final NormalDistribution STANDARD = NormalDistribution.of(0, 1);

    @Override
    public double value(double nominal, double draw) {
      double kept = nominal == 0 ? 1 : STANDARD.cumulativeProbability(Math.abs(nominal) / std);
      double below = Math.max(Double.MIN_NORMAL, draw * kept);
      return nominal - Math.copySign(std, nominal) * STANDARD.inverseCumulativeProbability(below);
    }

    @Override
    public void require(Location at) {
      Checks.positive(at.near("std"), std);
    }
  }

  /** The value in a row of a table of devices, which is drawn at random. */
  record Listed(String source, List<Double> values) implements Variation {
    /** Copies the values. */
    public Listed {
      values = List.copyOf(values);
    }

    @Override
    public double value(double nominal, double draw) {
      return values.get((int) (draw * values.size()));
    }

    @Override
    public Optional<String> table() {
      return Optional.of(source);
    }

    @Override
    public void require(Location at) {
      if (values.isEmpty())
        throw at.error(at.path() + " has a table with no devices", "Add a row for each");
      values.forEach(value -> Checks.finite(at, value));
    }
  }
}
