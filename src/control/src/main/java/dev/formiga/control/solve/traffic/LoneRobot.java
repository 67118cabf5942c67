package dev.formiga.control.solve.traffic;

import dev.formiga.control.io.InputException;
import dev.formiga.control.model.floor.DistinctStart;
import dev.formiga.control.solve.finite.Resolvent;
import dev.formiga.runtime.law.LogWeights;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates and improves the law of a robot that nobody blocks. In each step a small share of such
 * robots start again anywhere, so that every law has finite values and one long-run distribution,
 * its <i>spread</i>.
 */
final class LoneRobot {
  /** A robot crosses the map about this many times before it starts again. */
  private static final double CROSSINGS = 8;

  /** About so many steps count as the long run. */
  private static final double LONG_RUN = 1e6;

  private static final int ITERATIONS = 12;

  private final TrafficModel model;

  /** The share of robots that start again in a step. */
  private final double epsilon;

  private Resolvent.@Nullable Chain chain;

  /** A law, with the factors of its closed loop. */
  final class Evaluation {
    final double[][] law;
    private final Resolvent resolvent;
    private double @Nullable [] spread;

    private Evaluation(double[][] law, Resolvent resolvent) {
      this.law = law;
      this.resolvent = resolvent;
    }

    /** The share of robots in each state. Do not change it. */
    double[] spread() {
      if (spread != null) return spread;
      double[] shares = new double[model.states];
      for (int x = 0; x < shares.length; x++) {
        TrafficClass own = model.classOf(x);
        shares[x] = epsilon * ((double) own.robots / model.robots) / own.mdp.states();
      }
      resolvent.solveTransposed(shares);
      spread = shares;
      return shares;
    }

    /** For each state, the mean gain of a step of its class. */
    double[] meanGains() {
      return model.classMeans(spread(), model.expect(law, model.gain));
    }

    /** The discounted sum of an amount for each state, from the next step on. */
    double[] value(double[] amounts) {
      double[] values = amounts.clone();
      resolvent.solve(values);
      return values;
    }
  }

  LoneRobot(TrafficModel model) {
    this.model = model;
    epsilon = 1 / (CROSSINGS * Math.max(model.diameter, 20));
  }

  Evaluation evaluate(double[][] law) {
    return new Evaluation(law, chainOf(law).factor(epsilon));
  }

  /**
   * A start in which robots are where a law takes them from {@code initial} in the long run, or
   * {@code initial} itself if classes could then leave each other too few cells.
   */
  DistinctStart longRunStart(double[][] law) {
    double[] initial = model.join(each -> new double[][] {each.mdp.initial()}, 0)[0];
    double[] steps = initial.clone();
    chainOf(law).factor(1 / LONG_RUN).solveTransposed(steps);
    Arrays.setAll(steps, x -> Math.max(steps[x], initial[x]));
    try {
      return model.startFrom(steps);
    } catch (InputException tooFewCells) {
      return model.start;
    }
  }

  private Resolvent.Chain chainOf(double[][] law) {
    chain =
        Resolvent.of(model.kernel, law, chain)
            .orElseThrow(
                () ->
                    model.location.error(
                        "a traffic design cannot hold " + model.states + " states",
                        "Use larger cells, or fewer points for the robot's own variables"));
    return chain;
  }

  /** About how many multiplications the last evaluation took. */
  double operations() {
    return chain == null ? 0 : chain.operations();
  }

  /** The law c ∝ C·exp(−q/effort). A state with no allowed action has only zeros. */
  double[][] tilt(double[][] q, double effort) {
    double[][] law = model.table();
    double[] logs = new double[model.actions];
    for (int x = 0; x < model.states; x++) {
      for (int u = 0; u < logs.length; u++) logs[u] = model.logIdeal[u][x] - q[u][x] / effort;
      if (!Double.isFinite(LogWeights.normalize(logs, logs))) continue;
      for (int u = 0; u < logs.length; u++) law[u][x] = logs[u];
    }
    return law;
  }

  /** What each state pays in a step under a law: its tolls, and effort·D(c ‖ C). */
  double[] paid(double[][] law, double[][] tolls, double effort) {
    double[] paid = model.expect(law, tolls);
    for (int u = 0; u < model.actions; u++) {
      for (int x = 0; x < model.states; x++) {
        double p = law[u][x];
        if (p > 1e-12) paid[x] += effort * p * (Math.log(p) - model.logIdeal[u][x]);
      }
    }
    return paid;
  }

  /**
   * q(x,u) = toll − worth(x)·gain + E[V], where V is the value of going on with the evaluated law.
   */
  double[][] actionValues(Evaluation now, double[] paid, double[][] tolls, double[] worth) {
    double[] net = model.expect(now.law, model.gain);
    Arrays.setAll(net, x -> paid[x] - worth[x] * net[x]);
    double[][] q = model.kernel.expect(now.value(net));
    for (int u = 0; u < model.actions; u++) {
      for (int x = 0; x < model.states; x++) q[u][x] += tolls[u][x] - worth[x] * model.gain[u][x];
    }
    return q;
  }

  /** The best law on an empty map, by policy iteration. */
  Evaluation best() {
    double[][] noTolls = model.table();
    double[] worth = new double[model.states];
    Arrays.setAll(worth, x -> 10.0 * model.diameter / model.gainScale(x));
    Evaluation now = evaluate(tilt(noTolls, 1));
    for (int k = 0; k < ITERATIONS; k++) {
      double[][] q = actionValues(now, paid(now.law, noTolls, 1), noTolls, worth);
      now = evaluate(tilt(q, 1));
    }
    return now;
  }
}
