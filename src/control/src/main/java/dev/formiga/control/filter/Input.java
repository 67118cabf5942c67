package dev.formiga.control.filter;

import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What a filter knows of the action that moved the plant. */
public final class Input {
  /** For a plant with no actions, and for the first step. */
  public static final Input NONE = known();

  final double[] mean;
  final double[] std;

  /** The probability of each action if a single agent drew it, and otherwise null. */
  final double @Nullable [] probabilities;

  private Input(double[] mean, double[] std, double @Nullable [] probabilities) {
    this.mean = mean;
    this.std = std;
    this.probabilities = probabilities;
  }

  /** An action's point. On equations and linear plants it may be a swarm's mean. */
  public static Input known(double... action) {
    return new Input(action.clone(), new double[action.length], null);
  }

  /** An action whose variables are independent normals. For equations and linear plants. */
  public static Input around(double[] mean, double[] std) {
    return new Input(mean.clone(), std.clone(), null);
  }

  /** The mean of {@code agents} independent draws from a law over a finite space of actions. */
  public static Input drawn(Space actions, double[] law, long agents) {
    double[] mean = actions.mean(law);
    double[] std = new double[mean.length];
    double[] point = new double[mean.length];
    for (int u = 0; u < law.length; u++) {
      actions.point(u, point, 0);
      for (int v = 0; v < mean.length; v++)
        std[v] += law[u] * Math.pow(actions.difference(v, point[v], mean[v]), 2);
    }
    Arrays.setAll(std, v -> Math.sqrt(std[v] / (double) agents));
    return new Input(mean, std, agents == 1 ? law.clone() : null);
  }

  /** The number of action variables. */
  public int dimension() {
    return mean.length;
  }

  /** The mean of an action variable. */
  public double mean(int variable) {
    return mean[variable];
  }

  /** The standard deviation of an action variable. */
  public double std(int variable) {
    return std[variable];
  }

  boolean isKnown() {
    for (double spread : std) {
      if (spread > 0) return false;
    }
    return probabilities == null;
  }
}
