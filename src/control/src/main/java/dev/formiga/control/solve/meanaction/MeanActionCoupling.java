package dev.formiga.control.solve.meanaction;

import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Discretization;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.Coupling;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.LawSink;
import dev.formiga.control.solve.finite.StateBlock;
import dev.formiga.control.solve.parametric.Families;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * N agents draw from one c(·|x), and the plant is driven by their mean m.
 *
 * <pre>
 * q(x,m) = D(s(·|x,m) ‖ S) + E_s[V'];   V(x) = min over c of E[q(x,m)] + w·D(c ‖ C)
 * </pre>
 */
public final class MeanActionCoupling implements Coupling {
  /** The mean is modelled exactly if it has at most this many values. */
  private static final int MAX_EXACT = 1100;

  /** Fewer agents than this are too few for a normal mean, and get a larger exact model. */
  private static final int MIN_AGENTS_FOR_NORMAL = 32;

  private static final int MAX_EXACT_FOR_FEW = 20_000;

  private final FiniteMdp mdp;
  private final MeanActionDistribution mean;
  private final double[][] ranges;
  private final PerStep<Kernel> kernel;
  private final PerStep<double[][]> pairCost;

  /** The design for laws in the scenario's family. */
  public MeanActionCoupling(FiniteMdp mdp) {
    Scenario scenario = mdp.scenario();
    Discretization grid = mdp.plant().discretization().orElse(null);
    if (grid == null) {
      throw scenario.unsupported(
          "swarm",
          "coupling: shared on a "
              + scenario.plant().type()
              + " plant, whose actions have no mean,",
          "Write the plant as equations, or use coupling: independent");
    }
    this.mdp = mdp;
    boolean restricted =
        scenario.family() instanceof Family.Bounds || scenario.family() instanceof Family.Mixture;
    if (restricted && mdp.actions() != 2) {
      throw scenario.unsupported(
          "controller",
          "a restricted family on a shared plant with more than two actions",
          "Remove controller");
    }
    double[] any = {0, 1};
    this.ranges =
        IntStream.range(0, mdp.states())
            .mapToObj(x -> restricted ? Families.secondActionRange(scenario, x) : any)
            .toArray(double[][]::new);
    this.mean = meanAction(scenario, grid.actions());
    List<double[]> points = mean.points();
    double pairs = (double) mdp.states() * points.size();
    String place = scenario.location().near("swarm").place();
    Limits.require(
        place, pairs, Limits.PAIRS, "pairs of a state and a mean action", "Use fewer points");
    kernel = new PerStep<>(mdp.plant().changesWithTime(), t -> grid.kernel(t, points));
    pairCost = new PerStep<>(mdp.pairsChangeWithTime(), t -> mdp.pairCost(t, kernel(t), points));
  }

  /** The number of actions of the design's kernel. On a shared plant they are mean actions. */
  public static int kernelActions(Scenario scenario) {
    Space actions = scenario.plant().actions();
    if (!scenario.isAveraged() || !(actions instanceof ProductSpace product)) return actions.size();
    if (actions.size() == 2) return BinomialMean.size((int) scenario.swarm().agents());
    try {
      return meanAction(scenario, product).points().size();
    } catch (InputException unsupported) {
      return actions.size(); // Building the design refuses it, and says why.
    }
  }

  private static MeanActionDistribution meanAction(Scenario scenario, ProductSpace actions) {
    int agents = (int) scenario.swarm().agents();
    if (actions.size() == 2) return new BinomialMean(agents, actions.point(0), actions.point(1));
    boolean few = agents < MIN_AGENTS_FOR_NORMAL;
    if (LatticeMean.size(agents, actions) <= (few ? MAX_EXACT_FOR_FEW : MAX_EXACT))
      return new LatticeMean(agents, actions);
    if (!few && actions.dimension() <= NormalMean.MAX_VARIABLES)
      return new NormalMean(agents, actions);
    throw few
        ? scenario.unsupported(
            "swarm",
            "a shared plant whose "
                + agents
                + " agents can produce over "
                + MAX_EXACT_FOR_FEW
                + " means",
            "Use fewer, evenly spaced action values, or at least "
                + MIN_AGENTS_FOR_NORMAL
                + " agents")
        : scenario.unsupported(
            "swarm",
            "a shared plant with this many agents and over "
                + NormalMean.MAX_VARIABLES
                + " action variables",
            "Use fewer action variables");
  }

  @Override
  public FiniteMdp mdp() {
    return mdp;
  }

  @Override
  public Kernel kernel(int t) {
    return kernel.at(t);
  }

  @Override
  public double[][] pairCost(int t) {
    return pairCost.at(t);
  }

  /**
   * Minimises E[q(m)] + w·D(c ‖ C), for a cost q at each mean action of {@link #kernel}.
   *
   * @param state whose family of laws applies
   * @param law receives c, or zeros if no law has a finite cost
   * @return the minimum
   */
  public double choose(int state, double[] q, double[] logIdeal, double[] law) {
    return mean.choose(q, logIdeal, mdp.scenario().effort(), ranges[state], law);
  }

  @Override
  public void backup(int t, double[] next, double[] value, LawSink sink) {
    double[] stateCost = mdp.stateCost(t);
    double[] ahead = new double[next.length];
    Arrays.setAll(ahead, x -> stateCost[x] + next[x]);
    Kernel.Expectation expectation = kernel(t).expectation(ahead);
    double[][] pairs = pairCost(t);
    double[][] logIdeal = mdp.logIdealAction(t);
    Parallel.ranges(
        next.length,
        Math.min(32, kernel(t).blockSize()),
        (from, to) -> {
          double[][] expected = new double[pairs.length][to - from];
          expectation.into(from, to - from, expected);
          StateBlock block = new StateBlock(logIdeal.length, to - from);
          block.cover(from, to);
          double[] q = new double[pairs.length];
          double[] law = new double[logIdeal.length];
          for (int x = from; x < to; x++) {
            for (int m = 0; m < q.length; m++) q[m] = pairs[m][x] + expected[m][x - from];
            value[x] = choose(x, q, column(logIdeal, x), law);
            for (int u = 0; u < law.length; u++) block.law[u][x - from] = law[u];
          }
          sink.accept(block);
        });
  }

  @Override
  public double[][] meanActionDistribution(double[][] law) {
    double[][] distribution = new double[mean.points().size()][mdp.states()];
    Parallel.ranges(
        mdp.states(),
        32,
        (from, to) -> {
          for (int x = from; x < to; x++) {
            double[] probabilities = column(law, x);
            double[] weights = new double[distribution.length];
            if (Arrays.stream(probabilities).sum() > 0) mean.addWeights(probabilities, weights);
            for (int m = 0; m < distribution.length; m++) distribution[m][x] = weights[m];
          }
        });
    return distribution;
  }

  private static double[] column(double[][] table, int x) {
    double[] column = new double[table.length];
    for (int u = 0; u < column.length; u++) column[u] = table[u][x];
    return column;
  }
}
