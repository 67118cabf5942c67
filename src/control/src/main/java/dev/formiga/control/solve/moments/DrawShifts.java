package dev.formiga.control.solve.moments;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.runtime.law.Tilt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;

/**
 * How feedback bends normal laws. Multiplying a normal's density by exp(ζ·output) shifts its mean
 * by ζ·R·d, where R is its covariance and d is the output's derivative by the draw.
 */
public final class DrawShifts {
  /** The most of its own stds by which feedback may shift a draw. */
  public static final double MOST_STDS = 3;

  /** Holding the output must not let a small error of the mean states grow by this factor. */
  private static final double MOST_GROWTH = 30;

  /** A law that never ends is checked over so many more steps. */
  private static final int STEPS_BEYOND = 500;

  private final MomentPlan plan;

  /** By step of the plan and class. */
  private final OutputSlopes[][] slopes;

  private final SimpleMatrix[][] shifts;

  /** By step: what a tilt of 1 adds to the fleet's mean output, or 0 where it does nothing. */
  private final double[] effects;

  /** The shifts for one of a plan's outputs. */
  DrawShifts(MomentPlan plan, int k) {
    this.plan = plan;
    Fleet fleet = plan.fleet;
    effects = new double[plan.stretch.lawSteps()];
    slopes = new OutputSlopes[effects.length][fleet.classes()];
    shifts = new SimpleMatrix[effects.length][fleet.classes()];
    for (int t = 0; t < effects.length; t++) {
      double variance = 0;
      for (int c = 0; c < fleet.classes(); c++) {
        ClassMotion motion = plan.motion(t, c);
        slopes[t][c] = new OutputSlopes(plan.outputs.get(k), c, plan.stretch.move(t), motion);
        shifts[t][c] = motion.draw().covariance().mult(slopes[t][c].byDraw);
        effects[t] += fleet.shares[c] * shifts[t][c].dot(slopes[t][c].byDraw);
        variance += fleet.shares[c] * slopes[t][c].variance;
      }
      // Where one std of the draws cannot undo the fleet's own scatter, feedback would chase noise.
      if (!(effects[t] > 0 && effects[t] * fleet.size() >= variance)) clear(t);
    }
  }

  /** Makes the tilt leave every draw as it is. */
  void clear() {
    for (int t = 0; t < effects.length; t++) clear(t);
  }

  private void clear(int t) {
    effects[t] = 0;
    for (SimpleMatrix shift : shifts[t]) shift.zero();
  }

  /**
   * The variance of these classes' part of the mean output at a step, less the most that earlier
   * readings could foretell. That is the covariance with the step before, if it lasts for ever.
   */
  double unforeseenVariance(int t) {
    double variance = 0;
    double across = 0;
    for (int c = 0; c < plan.fleet.classes(); c++) {
      variance += plan.fleet.shares[c] * slopes[t][c].variance;
      if (t > 0)
        across += plan.fleet.shares[c] * slopes[t][c].byState.dot(slopes[t - 1][c].withNextState);
    }
    return Math.max(0, variance - Math.abs(across)) / plan.fleet.size();
  }

  /** Why feedback cannot steer the output, if it cannot. The words follow "since". */
  Optional<String> obstacle() {
    if (Arrays.stream(effects, plan.stretch.firstStoredStep(), effects.length).sum() == 0)
      return Optional.of("a draw hardly moves the output within one step");
    return isStable()
        ? Optional.empty()
        : Optional.of("holding the output at each step would let the fleet's states run away");
  }

  /** Follows a small error of the mean states, under the tilts that keep it out of the output. */
  private boolean isStable() {
    Noise random = new Noise(0, 0);
    double[] stds =
        IntStream.range(0, plan.fleet.classes())
            .mapToObj(this::greatestStds)
            .flatMapToDouble(Arrays::stream)
            .toArray();
    double[] errors = Arrays.stream(stds).map(std -> std * random.nextDouble(-1, 1)).toArray();
    int steps = effects.length + (plan.stretch.cycle() > 0 ? STEPS_BEYOND : 0);
    int first = plan.stretch.firstStoredStep();
    List<MeanResponse> responses =
        IntStream.range(first, effects.length).mapToObj(this::response).toList();
    for (int step = first; step < steps; step++) {
      errors = responses.get(plan.stretch.lawStep(step) - first).nextHoldingOutput(errors);
      for (int v = 0; v < stds.length; v++) {
        if (!(Math.abs(errors[v]) <= MOST_GROWTH * stds[v])) return false;
      }
    }
    return true;
  }

  private MeanResponse response(int t) {
    List<ClassMotion> motions =
        IntStream.range(0, plan.fleet.classes()).mapToObj(c -> plan.motion(t, c)).toList();
    return new MeanResponse(plan.fleet, motions, List.of(slopes[t]), List.of(shifts[t]));
  }

  private double[] greatestStds(int c) {
    double[] stds = new double[plan.fleet.agents.get(c).variables.n()];
    for (MultivariateNormal states : plan.states(c, 0))
      Arrays.setAll(stds, v -> Math.max(stds[v], states.std(v)));
    return stds;
  }

  /** A class's tilt. Its bounds hold whatever number a frame carries. */
  Tilt tilt(int c) {
    int m = shifts[0][c].getNumRows();
    List<double[]> gains = new ArrayList<>();
    double[] bounds = new double[2 * m];
    for (int t = plan.stretch.firstStoredStep(); t < effects.length; t++) {
      gains.add(shifts[t][c].getDDRM().data);
      for (int i = 0; i < m; i++) {
        double std = Math.sqrt(plan.motion(t, c).draw().covariance().get(i, i));
        bounds[2 * i + 1] = Math.max(bounds[2 * i + 1], MOST_STDS * std);
        bounds[2 * i] = -bounds[2 * i + 1];
      }
    }
    return new Tilt(1, m, gains, bounds);
  }
}
