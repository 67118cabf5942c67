package dev.formiga.control.model.population;

/** The rows of a Newton system that belong to the prices of one {@link MoveLoss}. */
public final class Linearization {
  /** The slope of the dual. */
  public final double[] gradient;

  /** The conjugate's curvature, with any damping. It is +∞ for a price that stays as it is. */
  public final double[] diagonal;

  /** The mass by which the agents' curvature is weighted, where a price belongs to one state. */
  public final double[] mass;

  /** The side of 0 on which each price must stay: 1, −1, 0 to be exactly 0, or NaN for either. */
  final float[] side;

  /** Makes room for this many prices, which stay at 0 until a loss has filled the rows. */
  public Linearization(int size) {
    gradient = new double[size];
    diagonal = new double[size];
    mass = new double[size];
    side = new float[size];
  }

  /** Moves each price that has left its side of 0 to 0. */
  public void clamp(double[] prices) {
    for (int i = 0; i < prices.length; i++) {
      if (side[i] * prices[i] <= 0) prices[i] = 0;
    }
  }
}
