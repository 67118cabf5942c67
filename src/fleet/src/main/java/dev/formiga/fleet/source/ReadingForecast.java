package dev.formiga.fleet.source;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.filter.Input;
import dev.formiga.control.internal.numerics.Circular;
import dev.formiga.fleet.payload.Belief;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;

/**
 * How far the model says that a measurement has moved since some step. It follows a few sample
 * plants from the belief at that step, and corrects them by nothing that this sensor says.
 */
final class ReadingForecast {
  private static final int PLANTS = 32;

  private final Space states;
  private final Measurement measurement;
  private final Points points;
  private final Noise noise = new Noise(0, 0);
  private final double[] slots;
  private final double[] first = new double[PLANTS];
  private final double[] last = new double[PLANTS];
  private double shift;
  private double std;

  ReadingForecast(Space states, Measurement measurement, Belief belief, int t) {
    this.states = states;
    this.measurement = measurement;
    points = new Points(states.dimension(), PLANTS);
    slots = new double[states.dimension() + 1];
    for (int v = 0; v < states.dimension(); v++) draw(v, belief);
    for (int i = 0; i < PLANTS; i++) first[i] = measure(i, t);
    System.arraycopy(first, 0, last, 0, PLANTS);
  }

  /** Replaces one variable of every plant by a draw from the belief. */
  void draw(int variable, Belief belief) {
    Belief.VariableEstimate estimate = belief.estimates().get(variable);
    for (int i = 0; i < PLANTS; i++)
      points.state[variable][i] = estimate.mean() + estimate.std() * noise.nextGaussian();
    clamp(variable);
  }

  /** Moves the plants from step t of the law to the next. */
  void move(Dynamics dynamics, int t, Input action) {
    double[][] actions = new double[action.dimension()][PLANTS];
    for (int u = 0; u < actions.length; u++) {
      for (int i = 0; i < PLANTS; i++)
        actions[u][i] = action.mean(u) + action.std(u) * noise.nextGaussian();
    }
    dynamics.move(t, points, actions, noise);
    for (int v = 0; v < states.dimension(); v++) clamp(v);
    Axis circle = measurement.circle();
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < PLANTS; i++) {
      // Round a circle the distance adds up step by step, so that a whole turn counts as a move.
      double value = measure(i, t + 1);
      last[i] = circle == null ? value : Circular.near(circle, value, last[i]);
      double moved = last[i] - first[i];
      sum += moved;
      squares += moved * moved;
    }
    shift = sum / PLANTS;
    std = Math.sqrt(Math.max(0, squares / PLANTS - shift * shift));
  }

  /** The mean distance moved, with its sign. It is NaN where the model is undefined. */
  double shift() {
    return shift;
  }

  /** The standard deviation of that distance. */
  double std() {
    return std;
  }

  /** As in the design model, a plant stops at the end of an axis that is not a circle. */
  private void clamp(int variable) {
    Axis axis = states.axis(variable);
    double[] column = points.state[variable];
    if (axis != null && axis.isPeriodic()) {
      Circular.wrap(axis, column, PLANTS);
      return;
    }
    for (int i = 0; axis != null && i < PLANTS; i++) {
      column[i] =
          axis.isRange()
              ? Math.max(axis.min(), Math.min(axis.max(), column[i]))
              : axis.value(Math.max(0, axis.nearest(column[i])));
    }
  }

  private double measure(int plant, int t) {
    points.get(plant, slots);
    slots[slots.length - 1] = t;
    return measurement.mean().applyAsDouble(slots);
  }
}
