package dev.formiga.control.solve.traffic;

import dev.formiga.control.internal.numerics.Vectors;

/** Adam's steps along noisy gradients. Each coordinate moves by about the learning rate at most. */
final class Adam {
  // The decay of the running means of the gradient and of its square.
  private static final double MEAN_DECAY = 0.8;
  private static final double SQUARE_DECAY = 0.99;

  private final double[] mean;
  private final double[] square;
  private final boolean isClamped;
  private int steps;

  /** With {@code isClamped}, no step exceeds the rate, even after a gradient has long been nil. */
  Adam(int size, boolean isClamped) {
    mean = new double[size];
    square = new double[size];
    this.isClamped = isClamped;
  }

  /** Overwrites a gradient with the next step. */
  void step(double[] gradient, double rate) {
    double biasCorrection = 1 - Math.pow(SQUARE_DECAY, ++steps);
    for (int i = 0; i < gradient.length; i++) {
      mean[i] = MEAN_DECAY * mean[i] + (1 - MEAN_DECAY) * gradient[i];
      square[i] = SQUARE_DECAY * square[i] + (1 - SQUARE_DECAY) * gradient[i] * gradient[i];
      gradient[i] = rate * mean[i] / (Math.sqrt(square[i] / biasCorrection) + 1e-3);
      if (isClamped) gradient[i] = Vectors.clamp(gradient[i], -rate, rate);
    }
  }
}
