package dev.formiga.runtime.law;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.io.IOException;

/**
 * The states that a design expects at steps 0 to T, and how far each variable may be from them at
 * steps 0 to T − 1 for its law to hold.
 */
public final class PlannedPath {
  private final Space states;
  private final int dimension;
  private final double[] points;
  private final float[] deviations;

  /** Takes over both arrays, each of which holds one step after another. */
  public PlannedPath(Space states, double[] points, float[] deviations) {
    this.states = states;
    this.points = points;
    this.deviations = deviations;
    dimension = states.dimension();
    Decoder.require(
        dimension > 0
            && points.length % dimension == 0
            && points.length == deviations.length + dimension,
        "a path has the wrong size");
    for (double value : points) Decoder.require(Double.isFinite(value), "a path is not finite");
    for (float value : deviations)
      Decoder.require(value > 0 && Float.isFinite(value), "a path's deviation is out of range");
  }

  /** The space that it runs through. */
  public Space states() {
    return states;
  }

  /** The number of moves, T. */
  public int steps() {
    return deviations.length / dimension;
  }

  /** A variable's planned value at a step from 0 to T. */
  public double state(int step, int variable) {
    return points[step * dimension + variable];
  }

  /** How far a variable may be from its planned value at a step from 0 to T − 1. */
  public double maxDeviation(int step, int variable) {
    return deviations[step * dimension + variable];
  }

  /** Whether every variable is within its {@link #maxDeviation}. One that is NaN is not. */
  boolean isNear(int step, double[] state) {
    for (int v = 0; v < dimension; v++) {
      if (!(Math.abs(nearestTurn(step, v, state[v]) - state(step, v)) <= maxDeviation(step, v)))
        return false;
    }
    return true;
  }

  /** A value, moved by whole turns to within half a turn of the path if it is periodic. */
  double nearestTurn(int step, int variable, double value) {
    Axis circle = states.circle(variable);
    double planned = state(step, variable);
    return circle == null ? value : planned + circle.difference(circle.wrap(value), planned);
  }

  void write(Encoder out) throws IOException {
    out.f64s(points);
    int[] bits = new int[deviations.length];
    for (int i = 0; i < bits.length; i++) bits[i] = Float.floatToIntBits(deviations[i]);
    out.i32s(bits);
  }

  static PlannedPath read(Decoder in, Space states) {
    double[] points = in.f64s();
    int[] bits = in.i32s();
    float[] deviations = new float[bits.length];
    for (int i = 0; i < bits.length; i++) deviations[i] = Float.intBitsToFloat(bits[i]);
    return new PlannedPath(states, points, deviations);
  }
}
