package dev.formiga.control.solve.finite;

import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.Discretization;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.meanaction.AllowedLaws;
import dev.formiga.control.solve.meanaction.MeanActionDistribution;
import dev.formiga.control.solve.meanaction.MeanActions;
import java.util.List;
import java.util.function.IntFunction;

/**
 * N agents draw from one c(·|x), and the plant is driven by their mean m.
 *
 * <pre>
 * q(x,m) = D(s(·|x,m) ‖ S) + E_s[V'];   V(x) = min over c of E[q(x,m)] + w·D(c ‖ C)
 * </pre>
 */
public final class MeanActionCoupling implements Coupling {

  private final FiniteMdp mdp;
  private final MeanActionDistribution mean;
  private final IntFunction<AllowedLaws> allowed;
  private final PerStep<Kernel> kernel;
  private final PerStep<double[][]> pairCost;

  /** The recursion for laws in the projection's family. */
  public MeanActionCoupling(FiniteMdp mdp, Projection projection) {
    Scenario scenario = mdp.scenario();
    this.mdp = mdp;
    mean = MeanActions.of(scenario);
    allowed =
        projection == Projection.FREE ? x -> AllowedLaws.ALL : x -> new LawsAtState(projection, x);
    Discretization grid = mdp.plant().discretization().orElseThrow();
    List<double[]> points = mean.points();
    double pairs = (double) mdp.states() * points.size();
    String place = scenario.location().near("swarm").place();
    Limits.require(
        place, pairs, Limits.PAIRS, "pairs of a state and a mean action", "Use fewer points");
    kernel = new PerStep<>(mdp.plant().changesWithTime(), t -> grid.kernel(t, points));
    pairCost = new PerStep<>(mdp.pairsChangeWithTime(), t -> mdp.pairCost(t, kernel(t), points));
  }

  private record LawsAtState(Projection projection, int state) implements AllowedLaws {
    @Override
    public double[] secondActionRange() {
      return projection.secondActionRange(state);
    }

    @Override
    public double project(double[] logWeights, double[] law) {
      return projection.project(state, logWeights, law);
    }
  }

  @Override
  public FiniteMdp mdp() {
    return mdp;
  }

  @Override
  public Kernel kernel(int t) {
    return kernel.at(mdp.move(t));
  }

  @Override
  public double[][] pairCost(int t) {
    return pairCost.at(mdp.move(t));
  }

  @Override
  public double choose(int state, double[] q, double[] logIdeal, double[] law) {
    return mean.choose(q, logIdeal, mdp.scenario().effort(), allowed.apply(state), law);
  }

  /** The model of the agents' mean. */
  public MeanActionDistribution mean() {
    return mean;
  }

  /** Computes q(x,m) from V' = {@code next}, and hands it over for a few states at a time. */
  public void forEachCost(int t, double[] next, CostSink sink) {
    double[] ahead = new double[next.length];
    Vectors.combine(mdp.stateCost(t), 1, next, ahead);
    Kernel.Expectation expectation = kernel(t).expectation(ahead);
    double[][] pairs = pairCost(t);
    Parallel.ranges(
        next.length,
        Math.min(32, kernel(t).blockSize()),
        (from, to) -> {
          double[][] expected = new double[pairs.length][to - from];
          expectation.into(from, to - from, expected);
          double[][] q = new double[to - from][pairs.length];
          for (int m = 0; m < pairs.length; m++) {
            for (int i = 0; i < q.length; i++) q[i][m] = pairs[m][from + i] + expected[m][i];
          }
          sink.accept(from, q);
        });
  }

  /**
   * Takes q for the states from {@code first} on, as [i][m]. Threads call it with different states.
   */
  public interface CostSink {
    void accept(int first, double[][] q);
  }

  @Override
  public void backup(int t, double[] next, double[] value, LawSink sink) {
    double[][] logIdeal = mdp.logIdealAction(t);
    forEachCost(
        t,
        next,
        (first, q) -> {
          StateBlock block = new StateBlock(logIdeal.length, q.length);
          block.cover(first, first + q.length);
          double[] law = new double[logIdeal.length];
          for (int i = 0; i < q.length; i++) {
            value[first + i] = choose(first + i, q[i], Vectors.column(logIdeal, first + i), law);
            for (int u = 0; u < law.length; u++) block.law[u][i] = law[u];
          }
          sink.accept(block);
        });
  }

  @Override
  public double[][] meanActionDistribution(double[][] law) {
    return mean.weights(law);
  }
}
