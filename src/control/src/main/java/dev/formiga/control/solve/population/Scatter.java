package dev.formiga.control.solve.population;

import dev.formiga.control.internal.numerics.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * How a finite fleet's mean output scatters about its plan, along some steps of a run. Agents are
 * independent, so with g for what one of them contributes,
 *
 * <pre>
 * Σ_st = Σ_classes N·Cov(g_s, g_t) / (all agents)²
 * </pre>
 */
final class Scatter {
  private static final double[] BINOMIAL = {1, 4, 6, 4, 1};

  private final PricedPlan plan;
  private final int term;
  private final int[] lawSteps;
  private final double[] shares;
  private final double agents;
  private final List<Step> steps = new ArrayList<>();

  /**
   * One step of the run.
   *
   * @param open the deviation of a fleet that nothing corrects, whose variance is Σ_tt
   * @param fresh the part of it that the reading before does not foretell, whose variance is Σ_tt −
   *     Σ²_t,t−1 / Σ_t−1,t−1
   * @param reachDown the most by which a tilt can lower the mean
   * @param reachUp the most by which it can raise it
   */
  record Step(double mean, PoissonTail open, PoissonTail fresh, double reachDown, double reachUp) {}

  /** Computes the scatter of a term's output along the given steps of the law. */
  Scatter(List<ClassProblem> classes, PricedPlan plan, int term, int[] lawSteps) {
    this.plan = plan;
    this.term = term;
    this.lawSteps = lawSteps;
    agents = classes.stream().mapToDouble(ClassProblem::agents).sum();
    shares = classes.stream().mapToDouble(each -> each.agents() / agents).toArray();
    ClassOutput[] before = new ClassOutput[0];
    for (int t = 0; t < lawSteps.length; t++) {
      ClassOutput[] now = new ClassOutput[shares.length];
      for (int c = 0; c < now.length; c++) now[c] = output(c, t);
      steps.add(describe(before, now));
      before = now;
    }
  }

  Step at(int t) {
    return steps.get(t);
  }

  private ClassOutput output(int agentClass, int t) {
    return new ClassOutput(plan.at(agentClass, lawSteps[t]), term);
  }

  private Step describe(ClassOutput[] before, ClassOutput[] now) {
    // joint[j][k] is the mean over agents of (deviation before)^j · (deviation now)^k.
    double[][] joint = new double[BINOMIAL.length][BINOMIAL.length];
    double mean = 0;
    double down = 0;
    double up = 0;
    for (int c = 0; c < now.length; c++) {
      for (int j = 0; j < (before.length == 0 ? 1 : joint.length); j++) {
        double[] measure = j == 0 ? now[c].marginal() : before[c].carry(before[c].marginal(), j);
        Vectors.combine(joint[j], shares[c], now[c].moments(measure), joint[j]);
      }
      mean += shares[c] * now[c].mean;
      down += shares[c] * now[c].reach(1);
      up += shares[c] * now[c].reach(-1);
    }
    double slope = joint[2][0] > 1e-12 * joint[0][2] ? joint[1][1] / joint[2][0] : 0;
    double fourth = 0;
    for (int j = 0; j < joint.length; j++)
      fourth += BINOMIAL[j] * Math.pow(-slope, j) * joint[j][4 - j];
    return new Step(
        mean,
        tail(joint[0][2], joint[0][4]),
        tail(joint[0][2] - slope * joint[1][1], fourth),
        down,
        up);
  }

  private PoissonTail tail(double second, double fourth) {
    return PoissonTail.ofMean(second, fourth, agents);
  }

  /** The standard deviation of the output's mean over the steps from one up to another. */
  double deviationOver(int from, int to) {
    return deviationsOfSums(from, to)[to - from] / (to - from);
  }

  /** For each n from 0, that of the output's sum over the first n of those steps. */
  double[] deviationsOfSums(int from, int to) {
    double[] added = new double[to - from + 1];
    for (int t = from; t < to; t++) added[t - from + 1] = at(t).open.variance();
    for (int c = 0; c < shares.length; c++) {
      // The states' masses, each weighted by the sum of the deviations on the way there.
      double[] weighted = new double[plan.at(c, lawSteps[from]).marginal().length];
      for (int t = from; t < to; t++) {
        ClassOutput output = output(c, t);
        added[t - from + 1] += 2 * shares[c] * output.moments(weighted)[1] / agents;
        Vectors.combine(output.carry(weighted, 0), 1, output.carry(output.marginal(), 1), weighted);
      }
    }
    for (int n = 1; n < added.length; n++) added[n] += added[n - 1];
    return Arrays.stream(added).map(variance -> Math.sqrt(Math.max(0, variance))).toArray();
  }
}
