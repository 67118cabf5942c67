package dev.formiga.control.solve.moments;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.scenario.PlanStart;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.population.FiniteRun;
import dev.formiga.control.solve.population.PoissonTail;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Decider;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Sampler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.NormalDistribution;

/**
 * What one output of the real fleet does under a plan: its mean, and how far a finite fleet strays
 * from that. Where the moments are not exact, a {@link FleetSample} corrects them.
 */
final class OutputForecast {
  /** A class has so many points for each of its agents, within the two bounds. */
  private static final int POINTS_PER_AGENT = 8;

  private static final int FEWEST_POINTS = 1 << 14;
  private static final int MOST_POINTS = 1 << 18;

  /** A long run has fewer, so that a class takes about this many moves of a point at most. */
  private static final double MOST_MOVES = 1e7;

  /** A value of which a sample has no point is as likely as this many of its points at most. */
  private static final double UNSEEN = 3;

  /** That is allowed for until the sample has seen this many times as much. */
  private static final double FEW_SEEN = 10;

  private static final double ROUNDING = 1e-9;

  private static final NormalDistribution NORMAL = NormalDistribution.of(0, 1);

  private final Stretch stretch;
  private final double[] modelMeans;
  private final boolean isNormal;

  /** By bin: the real mean less the moments' own. */
  final double[] bias;

  /** By bin: the standard error of that. */
  final double[] errors;

  /** By bin: how far the fleet's mean strays from the forecast. */
  private final PoissonTail[] tails;

  /** Takes an output's run, and what a sample measured of it unless the run is enough. */
  private OutputForecast(
      MomentPlan plan,
      FleetOutput output,
      double[] means,
      double[] variances,
      FleetSample.Measured[] measured) {
    stretch = plan.stretch;
    modelMeans = means.clone();
    isNormal = output.isNormal;
    bias = new double[stretch.bins()];
    errors = new double[bias.length];
    tails = new PoissonTail[bias.length];
    double agents = plan.fleet.size();
    double carried = 1 + errorOfStart(plan.fleet.scenario);

    int steps = isNormal ? means.length : measured.length;
    double[] counts = new double[bias.length];
    double[] second = new double[bias.length];
    double[] fourth = new double[bias.length];
    for (int t = 0; t < steps; t++) {
      int bin = stretch.bin(t);
      if (!Double.isFinite(isNormal ? means[t] : measured[t].mean()))
        throw output.undefined(stretch.move(t));
      if (isNormal) {
        second[bin] = Math.max(second[bin], variances[t]);
        continue;
      }
      double weight = 1 / ++counts[bin];
      second[bin] += weight * (measured[t].variance() - second[bin]);
      fourth[bin] += weight * (measured[t].fourth() - fourth[bin]);
      if (output.isExact) continue;
      bias[bin] += weight * (measured[t].mean() - means[t] - bias[bin]);
      errors[bin] += weight * (Math.sqrt(measured[t].error()) - errors[bin]);
    }
    if (!isNormal) allowForRareValues(measured, plan.fleet.share(), second, fourth);
    Arrays.setAll(
        tails,
        bin ->
            new PoissonTail(
                carried * second[bin] / agents + errors[bin] * errors[bin],
                second[bin] > 0 ? Math.sqrt(fourth[bin] / second[bin]) / agents : 0));
  }

  /** Adds the part of the classes that have finite sets of states, which is known exactly. */
  private void add(FiniteRun finite, int output, double agents) {
    PoissonTail[] added = new PoissonTail[tails.length];
    Arrays.fill(added, new PoissonTail(0, 0));
    for (int t = 0; t < modelMeans.length; t++) {
      int bin = stretch.bin(t);
      modelMeans[t] += finite.mean(output, t);
      added[bin] = added[bin].atLeast(finite.tail(output, t, agents));
    }
    Arrays.setAll(tails, bin -> tails[bin].plus(added[bin]));
  }

  /**
   * A sample may miss values that only a few agents have, such as those of a rare condition. Where
   * it has seen few, and the output is not constant, a few more are added to its moments.
   *
   * @param share that of all agents for which the sample stands
   */
  private void allowForRareValues(
      FleetSample.Measured[] measured, double share, double[] second, double[] fourth) {
    double seen =
        Arrays.stream(measured).mapToDouble(at -> at.greatest() - at.least()).max().orElseThrow();
    double jump = seen > 0 ? seen : 1;
    double unseen = share * UNSEEN * jump * jump / measured[0].points();
    for (int bin = 0; bin < second.length; bin++) {
      boolean isConstant = Math.sqrt(second[bin]) + Math.abs(bias[bin]) <= ROUNDING * jump;
      if (isConstant || second[bin] > FEW_SEEN * unseen) continue;
      second[bin] += unseen;
      fourth[bin] += unseen * jump * jump;
    }
  }

  /**
   * The forecast of each of a run's outputs.
   *
   * @param controllers makes a class's controller from a law, for its safe action
   */
  static List<OutputForecast> of(
      MomentPlan plan, List<FleetOutput> outputs, PlannedRun run, Controllers controllers) {
    FleetSample.Measured[][] measured =
        outputs.stream().allMatch(output -> output.isNormal)
            ? new FleetSample.Measured[outputs.size()][0]
            : sample(plan, outputs, run, controllers);
    List<OutputForecast> forecasts = new ArrayList<>();
    for (int k = 0; k < outputs.size(); k++) {
      forecasts.add(
          new OutputForecast(plan, outputs.get(k), run.means[k], run.variances[k], measured[k]));
      if (run.finite.isPresent()) forecasts.get(k).add(run.finite.get(), k, plan.fleet.size());
    }
    return forecasts;
  }

  /**
   * A plan that takes over a run starts from the moments of some points. This bounds the variance
   * that their error adds, as a share of the fleet's own.
   */
  private static double errorOfStart(Scenario scenario) {
    return scenario.planStart().stream()
        .flatMap(start -> start.classes().stream())
        .filter(each -> each.spread().length > 0)
        .mapToDouble(each -> (double) each.agents() / PlanStart.ClassStart.points(each.agents()))
        .max()
        .orElse(0);
  }

  private static FleetSample.Measured[][] sample(
      MomentPlan plan, List<FleetOutput> outputs, PlannedRun run, Controllers controllers) {
    Stretch stretch = plan.stretch;
    Fleet fleet = plan.fleet;
    int steps = stretch.lawSteps() + stretch.leadIn() / 2;
    double most = Vectors.clamp(MOST_MOVES / steps, FEWEST_POINTS, MOST_POINTS);
    int[] counts =
        Arrays.stream(fleet.shares)
            .map(share -> Math.min(POINTS_PER_AGENT * fleet.size(), most) * share)
            .mapToInt(count -> (int) Math.max(count, FEWEST_POINTS / Math.sqrt(fleet.classes())))
            .toArray();
    List<GaussianLaw> laws =
        IntStream.range(0, fleet.classes()).mapToObj(c -> run.law(c, 0)).toList();
    List<Controller> safe =
        IntStream.range(0, fleet.classes())
            .mapToObj(
                c -> controllers.of(fleet.positions.get(c), run.law(c, stretch.firstStoredStep())))
            .toList();
    return new FleetSample(
            fleet,
            outputs,
            counts,
            c -> {
              Sampler law = laws.get(c).sampler();
              Decider decider = new Decider(safe.get(c));
              return (t, state, random, action) ->
                  law.sample(stretch.lawStep(t), state, random, action)
                      || decider.fallBack(t, state, random, action);
            })
        .advance(steps);
  }

  /** The number of steps of a run that it describes. Later cycles repeat the last. */
  int steps() {
    return modelMeans.length;
  }

  /** The mean that the moments give at a step of the run. */
  double modelMean(int t) {
    return modelMeans[t];
  }

  /** The real fleet's expected mean at a step of the run. */
  double mean(int t) {
    return modelMeans[t] + bias[stretch.bin(t)];
  }

  /** How far the fleet's mean passes its forecast to one side with no more than a chance. */
  double margin(int bin, double chance) {
    PoissonTail tail = tails[bin];
    return isNormal && tail.jump() == 0
        ? Math.max(0, NORMAL.inverseSurvivalProbability(chance)) * Math.sqrt(tail.variance())
        : tail.distance(chance);
  }

  /** The std of the fleet's mean about its forecast. */
  double deviation(int bin) {
    return Math.sqrt(tails[bin].variance());
  }
}
