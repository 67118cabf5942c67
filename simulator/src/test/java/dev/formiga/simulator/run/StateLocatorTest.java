package dev.formiga.simulator.run;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A block of points must be placed exactly as a device places each. */
class StateLocatorTest {
  private static final double[] NOT_FINITE = {
    Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY
  };

  @Test
  void agreesWithTheSpaceOnEveryKindOfAxisAndValue() {
    List<Axis> axes =
        List.of(
            Axis.range("range", -1.3, 2.1, 35),
            Axis.values("flag", 0, 1),
            Axis.values("uneven", 0, 1, 5),
            Axis.values("falling", 3, 2, 1),
            Axis.values("single", 7),
            Axis.periodic("angle", 0, 360, 12));
    Noise noise = new Noise(5, 0);
    for (Axis first : axes) {
      for (Axis second : axes) {
        if (!first.equals(second)) check(new ProductSpace(List.of(first, second)), noise);
      }
    }
  }

  private static void check(ProductSpace space, Noise noise) {
    Points points = new Points(2, Points.BLOCK);
    for (int v = 0; v < 2; v++) {
      for (int i = 0; i < points.count(); i++)
        points.state[v][i] = value(space.axes().get(v), noise);
    }
    int[] indices = new int[points.count()];
    BitSet outside = new BitSet();
    new StateLocator(space).locate(points, indices, outside);
    double[] point = new double[2];
    for (int i = 0; i < indices.length; i++) {
      points.get(i, point);
      assertEquals(space.nearest(point), indices[i], space.describe(point));
      assertEquals(space.locate(point) < 0, outside.get(i), space.describe(point));
    }
  }

  private static double value(Axis axis, Noise noise) {
    double point = axis.value(noise.nextInt(axis.size()));
    return switch (noise.nextInt(8)) {
      case 0 -> point;
      case 1 -> point + axis.spacing() / 2;
      case 2 -> Math.nextDown(point - axis.spacing() / 2);
      case 3 -> NOT_FINITE[noise.nextInt(NOT_FINITE.length)];
      case 4 -> point * 1e12;
      default -> point + 2 * axis.spacing() * noise.nextGaussian();
    };
  }
}
