package dev.formiga.control.solve.linear;

import org.ejml.simple.SimpleMatrix;

/** The cost zᵀ·curvature·z/2 + slopeᵀz + constant, where z is the state and then any action. */
public record Coefficients(SimpleMatrix curvature, SimpleMatrix slope, double constant) {
  static Coefficients zero(int width) {
    return new Coefficients(new SimpleMatrix(width, width), new SimpleMatrix(width, 1), 0);
  }

  /** The cost at z. */
  public double at(SimpleMatrix z) {
    return z.dot(curvature.mult(z)) / 2 + slope.dot(z) + constant;
  }

  /** The cost that lies a share of the way from this one to another. */
  public Coefficients towards(Coefficients other, double share) {
    return new Coefficients(
        curvature.scale(1 - share).plus(share, other.curvature),
        slope.scale(1 - share).plus(share, other.slope),
        (1 - share) * constant + share * other.constant);
  }
}
