package dev.formiga.control.solve.meanaction;

import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.ProductSpace;

/** Chooses how to model the mean action of the agents that share a plant. */
public final class MeanActions {
  /** The mean is modelled exactly if it has at most this many values. */
  private static final int MAX_EXACT = 1100;

  /** Fewer agents than this are too few for a normal mean, and get a larger exact model. */
  private static final int MIN_AGENTS_FOR_NORMAL = 32;

  private static final int MAX_EXACT_FOR_FEW = 20_000;

  private MeanActions() {}

  /** The number of actions of a design's kernel. On a shared plant they are mean actions. */
  public static int count(Scenario scenario) {
    int actions = scenario.plant().actions().size();
    if (!scenario.isAveraged()) return actions;
    if (actions == 2) return BinomialMean.size((int) scenario.swarm().agents());
    try {
      return of(scenario).points().size();
    } catch (InputException unsupported) {
      return actions; // Building the design refuses it, and says why.
    }
  }

  /** The model for a scenario whose plant is shared. It refuses one that has none. */
  public static MeanActionDistribution of(Scenario scenario) {
    ProductSpace actions =
        scenario
            .plant()
            .discretization()
            .orElseThrow(
                () ->
                    scenario.unsupported(
                        "swarm",
                        "coupling: shared on a "
                            + scenario.plant().type()
                            + " plant, whose actions have no mean,",
                        "Write the plant as equations, or use coupling: independent"))
            .actions();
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
}
