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
 * N agents draw from one c(·|x), and the plant feels their mean m.
 *
 * <pre>
 * q(x,m) = D(s(·|x,m) ‖ S) + E_s[V'];   V(x) = min over c of E[q(x,m)] + w·D(c ‖ C)
 * </pre>
 */
public final class MeanActionCoupling implements Coupling {
  /** The mean is modelled exactly if it has at most this many values. */
  private static final int MOST_EXACT = 1100;

  /** Fewer agents than this are too few for a normal mean, and get a larger exact model. */
  private static final int FEWEST_NORMAL = 32;

  private static final int MOST_EXACT_FOR_FEW = 20_000;

  private final FiniteMdp problem;
  private final MeanActionDistribution mean;
  private final double[][] ranges;
  private final PerStep<Kernel> kernel;
  private final PerStep<double[][]> pairCost;

  /** The design for laws in the scenario's family. */
  public MeanActionCoupling(FiniteMdp problem) {
    Scenario scenario = problem.scenario();
    Discretization grid = problem.plant().discretization().orElse(null);
    if (grid == null) {
      throw scenario.unsupported(
          "swarm",
          "coupling: shared on a "
              + scenario.plant().type()
              + " plant, whose actions have no mean,",
          "Write the plant as equations, or use coupling: independent");
    }
    this.problem = problem;
    boolean restricted =
        scenario.family() instanceof Family.Bounds || scenario.family() instanceof Family.Mixture;
    if (restricted && problem.actions() != 2) {
      throw scenario.unsupported(
          "controller",
          "a restricted family on a shared plant with more than two actions",
          "Remove controller");
    }
    double[] any = {0, 1};
    this.ranges =
        IntStream.range(0, problem.states())
            .mapToObj(x -> restricted ? Families.secondActionRange(scenario, x) : any)
            .toArray(double[][]::new);
    this.mean = meanAction(scenario, grid.actions());
    List<double[]> points = mean.points();
    double pairs = (double) problem.states() * points.size();
    String place = scenario.location().near("swarm").place();
    Limits.require(
        place, pairs, Limits.PAIRS, "pairs of a state and a mean action", "Use fewer points");
    kernel = new PerStep<>(problem.plant().changesWithTime(), t -> grid.kernel(t, points));
    pairCost =
        new PerStep<>(problem.pairsChangeWithTime(), t -> problem.pairCost(t, kernel(t), points));
  }

  /**
   * How many actions a scenario's plant can feel in its design: on a shared plant, mean actions.
   */
  public static int feltActions(Scenario scenario) {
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
    boolean few = agents < FEWEST_NORMAL;
    if (LatticeMean.size(agents, actions) <= (few ? MOST_EXACT_FOR_FEW : MOST_EXACT))
      return new LatticeMean(agents, actions);
    if (!few && actions.dimension() <= NormalMean.MOST_VARIABLES)
      return new NormalMean(agents, actions);
    throw few
        ? scenario.unsupported(
            "swarm",
            "a shared plant whose "
                + agents
                + " agents can produce over "
                + MOST_EXACT_FOR_FEW
                + " means",
            "Use fewer, evenly spaced action values, or at least " + FEWEST_NORMAL + " agents")
        : scenario.unsupported(
            "swarm",
            "a shared plant with this many agents and over "
                + NormalMean.MOST_VARIABLES
                + " action variables",
            "Use fewer action variables");
  }

  @Override
  public FiniteMdp problem() {
    return problem;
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
    return mean.choose(q, logIdeal, problem.scenario().effort(), ranges[state], law);
  }

  @Override
  public void backup(int t, double[] next, double[] value, LawSink sink) {
    double[] stateCost = problem.stateCost(t);
    double[] ahead = new double[next.length];
    Arrays.setAll(ahead, x -> stateCost[x] + next[x]);
    Kernel.Expectation expectation = kernel(t).expectation(ahead);
    double[][] pairs = pairCost(t);
    double[][] logIdeal = problem.logIdealAction(t);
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
    double[][] felt = new double[mean.points().size()][problem.states()];
    Parallel.ranges(
        problem.states(),
        32,
        (from, to) -> {
          for (int x = from; x < to; x++) {
            double[] chances = column(law, x);
            double[] weights = new double[felt.length];
            if (Arrays.stream(chances).sum() > 0) mean.weigh(chances, weights);
            for (int m = 0; m < felt.length; m++) felt[m][x] = weights[m];
          }
        });
    return felt;
  }

  private static double[] column(double[][] table, int x) {
    double[] column = new double[table.length];
    for (int u = 0; u < column.length; u++) column[u] = table[u][x];
    return column;
  }
}
