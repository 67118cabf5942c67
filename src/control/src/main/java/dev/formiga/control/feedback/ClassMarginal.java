package dev.formiga.control.feedback;

import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.objective.BoundOutput;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.population.CycleEquations;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.Tilt;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** How the model believes one class to be spread over its states. Steps are those of the law. */
final class ClassMarginal {
  /** The class's share of the fleet's agents. */
  final double share;

  private final int index;
  private final FiniteLaw designed;
  private final FiniteLaw withoutFrames;

  private final FiniteMdp mdp;
  private final PerStep<Kernel> kernel;
  private final Tilt tilt;
  private final BoundOutput output;
  private final Schedule schedule;
  private final double lowest;

  private final double[] mass;
  private final double[] row;
  private final double[][] flow;

  /** The law being applied, as [u][x], and its step. */
  private double[][] law = new double[0][];

  private int step;

  /** What one agent contributes on the last move, as {@link BoundOutput#table} gives it. */
  private double[][] values;

  /** The scenario's t on that move, or −1 before the first. */
  private int lastMove = -1;

  /** A copy of the belief. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Saved(double[][] carriers, int lastMove) {}

  /** For the class at this position in the fleet, and its own controller. */
  ClassMarginal(int index, double share, FiniteMdp mdp, Controller controller, BoundOutput output) {
    this.index = index;
    this.share = share;
    designed = controller.law().finite().orElseThrow();
    withoutFrames =
        controller.safeAction() instanceof SafeAction.Nominal safe
            ? safe.law().finite().orElse(designed)
            : designed;
    schedule = controller.schedule();
    values = output.table(index, 0);
    this.mdp = mdp;
    this.output = output;
    kernel = new PerStep<>(mdp.plant().changesWithTime(), t -> mdp.kernel(t).forManyPasses());
    tilt = Objects.requireNonNull(controller.tilt());
    lowest = output.least();

    mass = mdp.initial().clone();
    row = new double[mdp.actions()];
    flow = new double[row.length][mass.length];
  }

  /**
   * The most that one agent could contribute on the last move if the sign is 1, or the least if it
   * is −1.
   */
  double extreme(int sign) {
    return sign
        * Arrays.stream(values)
            .flatMapToDouble(Arrays::stream)
            .map(value -> sign * value)
            .max()
            .orElseThrow();
  }

  /** Whether a meter can show the output yet. One that names the action needs a first move. */
  boolean hasOutput() {
    return lastMove >= 0 || !output.namesAction();
  }

  /** The masses that the output is a mean over: of the last move's pairs, or of the states. */
  private double[][] carriers() {
    return output.namesAction() && lastMove >= 0 ? flow : new double[][] {mass};
  }

  Saved save() {
    return new Saved(
        Arrays.stream(carriers()).map(double[]::clone).toArray(double[][]::new), lastMove);
  }

  /** Where a law with no end takes the fleet. */
  Saved longRun() {
    double[] spread =
        new CycleEquations(
                List.of(kernel.at(0)), new double[][][] {designed.table(0)}, mdp.initial())
            .spread();
    return new Saved(new double[][] {spread}, -1);
  }

  void restore(Saved saved) {
    lastMove = saved.lastMove;
    values = output.table(index, Math.max(0, lastMove));
    Vectors.copy(saved.carriers, carriers());
    followCarriers();
  }

  /** Sets the states' masses from the pairs', if those carry the output. */
  private void followCarriers() {
    if (output.namesAction() && lastMove >= 0) kernel.at(lastMove).pushForward(flow, mass);
    normalize();
  }

  /** Reweights the belief, μ ∝ μ·exp(θ·output). */
  void reweight(double theta) {
    double[][] carriers = carriers();
    for (int u = 0; u < carriers.length; u++) {
      for (int x = 0; x < mass.length; x++)
        carriers[u][x] *= Math.exp(theta * (values[u][x] - lowest));
    }
    followCarriers();
  }

  /** The moments of the output, were the belief reweighted by θ. */
  NewtonRootFinder.TiltedMoments reweighted(double theta) {
    double total = 0;
    double sum = 0;
    double squares = 0;
    double[][] carriers = carriers();
    for (int u = 0; u < carriers.length; u++) {
      for (int x = 0; x < mass.length; x++) {
        double above = values[u][x] - lowest;
        double weight = theta == 0 ? carriers[u][x] : carriers[u][x] * Math.exp(theta * above);
        total += weight;
        sum += weight * above;
        squares += weight * above * above;
      }
    }
    double mean = sum / total;
    return new NewtonRootFinder.TiltedMoments(lowest + mean, squares / total - mean * mean);
  }

  /** Chooses the law for the next move, from the given step. */
  void follow(boolean hasFrames, int lawStep) {
    FiniteLaw chosen = hasFrames ? designed : withoutFrames;
    step = lawStep;
    law = chosen.table(Math.min(lawStep, chosen.steps() - 1));
  }

  /** The most by which one agent's choice can change its expected next output. */
  double maxEffect() {
    double most = 0;
    for (int x = 0; x < mass.length; x++) {
      double low = Double.POSITIVE_INFINITY;
      double high = Double.NEGATIVE_INFINITY;
      for (int u = 0; mass[x] > 0 && u < row.length; u++) {
        if (law[u][x] == 0) continue;
        low = Math.min(low, tilt.gain(step, x, u));
        high = Math.max(high, tilt.gain(step, x, u));
      }
      most = Math.max(most, high - low);
    }
    return most;
  }

  /** The next mean output under ζ. */
  NewtonRootFinder.TiltedMoments next(double zeta) {
    double total = 0;
    double mean = 0;
    double variance = 0;
    for (int x = 0; x < mass.length; x++) {
      if (!loadTiltedRow(x, zeta)) continue;
      double expected = 0;
      for (int u = 0; u < row.length; u++) expected += row[u] * tilt.gain(step, x, u);
      for (int u = 0; u < row.length; u++) {
        double deviation = tilt.gain(step, x, u) - expected;
        variance += mass[x] * row[u] * deviation * deviation;
      }
      total += mass[x];
      mean += mass[x] * expected;
    }
    return new NewtonRootFinder.TiltedMoments(mean / total, variance / total);
  }

  /**
   * Puts a state's tilted law in the row. Returns false if the state is empty or has no allowed
   * action.
   */
  private boolean loadTiltedRow(int x, double zeta) {
    if (mass[x] == 0) return false;
    double total = 0;
    for (int u = 0; u < row.length; u++) {
      row[u] = law[u][x];
      total += row[u];
    }
    if (total > 0 && zeta != 0) tilt.apply(step, x, zeta, row);
    return total > 0;
  }

  /** Takes the move under ζ. */
  void advance(double zeta) {
    for (int x = 0; x < mass.length; x++) {
      boolean moves = loadTiltedRow(x, zeta);
      for (int u = 0; u < row.length; u++) flow[u][x] = moves ? mass[x] * row[u] : 0;
    }
    lastMove = schedule.move(step);
    values = output.table(index, lastMove);
    kernel.at(lastMove).pushForward(flow, mass);
    normalize();
  }

  /** Agents at states with no allowed action drop out of the model. If all do, it starts again. */
  private void normalize() {
    double total = 0;
    for (double part : mass) total += part;
    for (int x = 0; x < mass.length; x++) mass[x] /= total;
    if (!(total > 0)) restore(new Saved(new double[][] {mdp.initial()}, -1));
  }
}
