package dev.formiga.control.dynamics;

import java.util.random.RandomGenerator;

/**
 * Marsaglia and Tsang's normal sampler: 1024 layers of equal area cover f(x) = exp(−x²/2). Of 32
 * random bits, 10 pick the layer and the other 22 a signed place in it, which 99.6% of the time
 * lies wholly under the curve.
 */
final class Ziggurat {
  private static final int LAYERS = 1024;

  /**
   * Where the tail starts, and each layer's area: the values at which the top layer ends at f = 1.
   */
  private static final double TAIL = 4.038849846109504;

  private static final double AREA = 0.0012263246463530893;

  // By layer, from the bottom: its half-width, and the height of its lower edge.
  private static final double[] WIDTH = new double[LAYERS + 1];
  private static final double[] HEIGHT = new double[LAYERS + 1];

  /** For each layer, the value of x that one unit of the bits stands for. */
  private static final double[] UNIT = new double[LAYERS];

  static {
    WIDTH[1] = TAIL;
    HEIGHT[1] = StrictMath.exp(-TAIL * TAIL / 2);
    WIDTH[0] = AREA / HEIGHT[1];
    for (int i = 2; i < LAYERS; i++) {
      HEIGHT[i] = HEIGHT[i - 1] + AREA / WIDTH[i - 1];
      WIDTH[i] = Math.sqrt(-2 * StrictMath.log(HEIGHT[i]));
    }
    HEIGHT[LAYERS] = 1;
    for (int i = 0; i < LAYERS; i++) UNIT[i] = WIDTH[i] * 0x1p-31;
  }

  private Ziggurat() {}

  /** The candidate draw that 32 random bits pick. */
  static double candidate(int bits) {
    return bits * UNIT[bits & (LAYERS - 1)];
  }

  /** Whether a candidate lies under the layer above its own, and so can be accepted at once. */
  static boolean isInside(int bits, double x) {
    return Math.abs(x) < WIDTH[(bits & (LAYERS - 1)) + 1];
  }

  /**
   * Turns 32 random bits into a standard normal draw. It rarely needs more bits from the stream.
   */
  static double sample(int bits, RandomGenerator more) {
    double x = candidate(bits);
    if (isInside(bits, x)) return x;
    int layer = bits & (LAYERS - 1);
    if (layer == 0) return Math.copySign(tail(more), x);
    double height = HEIGHT[layer] + more.nextDouble() * (HEIGHT[layer + 1] - HEIGHT[layer]);
    return height < Math.exp(-x * x / 2) ? x : more.nextGaussian();
  }

  private static double tail(RandomGenerator more) {
    while (true) {
      double beyond = -Math.log(1 - more.nextDouble()) / TAIL;
      if (-2 * Math.log(1 - more.nextDouble()) > beyond * beyond) return TAIL + beyond;
    }
  }
}
