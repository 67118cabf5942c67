package dev.formiga.control.solve.moments;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.density.MultivariateNormal;
import org.ejml.simple.SimpleMatrix;

/**
 * The expected value of a function of a normal vector, and how that value changes with the normal.
 *
 * @param slope its derivative by the mean, as a column
 * @param curvature twice its derivative by the covariance. For an expectation, that is also the
 *     second derivative by the mean
 */
record Expansion(double value, SimpleMatrix slope, SimpleMatrix curvature) {
  static Expansion zero(int size) {
    return new Expansion(0, new SimpleMatrix(size, 1), new SimpleMatrix(size, size));
  }

  /** That of a quadratic, given its value and its derivatives at the mean. */
  static Expansion ofQuadratic(
      double value, SimpleMatrix slope, SimpleMatrix curvature, SimpleMatrix covariance) {
    double spread = Vectors.dot(curvature.getDDRM().data, covariance.getDDRM().data) / 2;
    return new Expansion(value + spread, slope, curvature);
  }

  /** That of (z − centre)ᵀW(z − centre)/2, where z is the last entries of a normal vector. */
  static Expansion ofSquares(SimpleMatrix weight, SimpleMatrix centre, MultivariateNormal normal) {
    int size = normal.mean().getNumRows();
    int first = size - centre.getNumRows();
    SimpleMatrix gap = normal.mean().rows(first, size).minus(centre);
    SimpleMatrix pull = weight.mult(gap);
    Expansion whole = zero(size);
    whole.slope.insertIntoThis(first, 0, pull);
    whole.curvature.insertIntoThis(first, first, weight);
    return ofQuadratic(gap.dot(pull) / 2, whole.slope, whole.curvature, normal.covariance());
  }

  /** This plus a multiple of another. */
  Expansion plus(double factor, Expansion other) {
    if (factor == 0) return this;
    return new Expansion(
        value + factor * other.value,
        slope.plus(factor, other.slope),
        curvature.plus(factor, other.curvature));
  }

  Expansion plus(double constant) {
    return new Expansion(value + constant, slope, curvature);
  }

  /** MᵀCM, which is a curvature C by M·z as one by z. */
  static SimpleMatrix through(SimpleMatrix map, SimpleMatrix curvature) {
    return MultivariateNormal.symmetric(map.transpose().mult(curvature.mult(map)));
  }
}
