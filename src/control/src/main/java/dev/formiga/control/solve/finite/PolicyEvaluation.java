package dev.formiga.control.solve.finite;

import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.FiniteLaw;
import java.util.BitSet;

/**
 * What any finite law does on a scenario's design model: exact marginals and cost, step by step.
 */
public final class PolicyEvaluation {
  private final Coupling coupling;
  private final FiniteMdp mdp;
  private final FiniteLaw law;
  private final Schedule schedule;

  /** Where the law commands blocked moves, it is compared with an ideal that has them too. */
  private final BitSet commandsBlockedMoves;

  private double[] marginal;
  private double cost;
  private int t;

  private int loadedStep = -1;
  private double[][] probabilities = new double[0][];
  private double[][] meanActions = new double[0][];

  /** Starts at x_0. The law must have the plant's states and actions. */
  public PolicyEvaluation(Coupling coupling, FiniteLaw law) {
    this(coupling, law, new Schedule(law.steps(), true, 0));
  }

  /** Starts at x_0, for a law whose steps follow a schedule. The run must not outlast that. */
  public PolicyEvaluation(Coupling coupling, FiniteLaw law, Schedule schedule) {
    this.schedule = schedule;
    this.coupling = coupling;
    this.mdp = coupling.mdp();
    this.law = law;
    this.commandsBlockedMoves = mdp.plant().blockedMoves().statesCommandedBy(law);
    this.marginal = mdp.initial();
  }

  /** Follows a law from x_0 to the end of the scenario's horizon. */
  public static PolicyEvaluation toHorizon(Coupling coupling, FiniteLaw law) {
    PolicyEvaluation evaluation = new PolicyEvaluation(coupling, law);
    for (int t = 0; t < coupling.mdp().scenario().schedule().horizon(); t++) evaluation.advance();
    return evaluation;
  }

  /** The distribution of the state now. Do not change it; {@link #advance} makes a new one. */
  public double[] marginal() {
    return marginal;
  }

  /**
   * The expected cost so far. It is +∞ once something forbidden, or a state with no law, can occur.
   */
  public double cost() {
    return cost;
  }

  /** The law that the next step follows, as [u][x]. Do not change it. */
  public double[][] law() {
    load(Math.max(0, schedule.lawStep(t)));
    return probabilities;
  }

  /** Takes one step. Past its horizon, the scenario or the law starts again. */
  public void advance() {
    int step = schedule.holds() ? schedule.move(t) : mdp.scenario().schedule().move(t);
    load(schedule.lawStep(t++));
    FiniteStageCost stageCost = new FiniteStageCost(mdp, step, commandsBlockedMoves);
    double[][] pairCost = coupling.pairCost(step);
    double[][] mass = new double[meanActions.length][marginal.length];
    for (int x = 0; x < marginal.length; x++) {
      if (marginal[x] == 0) continue;
      cost += stageCost.expectedEffort(x, marginal[x], probabilities);
      for (int m = 0; m < meanActions.length; m++) {
        mass[m][x] = marginal[x] * meanActions[m][x];
        if (mass[m][x] != 0)
          cost +=
              Double.isFinite(pairCost[m][x])
                  ? mass[m][x] * pairCost[m][x]
                  : Double.POSITIVE_INFINITY;
      }
    }
    double[] stateCost = mdp.stateCost(step);
    marginal = new double[marginal.length];
    coupling.kernel(step).pushForward(mass, marginal);
    for (int x = 0; x < marginal.length; x++) {
      marginal[x] = Math.max(0, marginal[x]); // a quadrature's weights can be slightly negative
      if (marginal[x] > 0) cost += marginal[x] * stateCost[x];
    }
  }

  private void load(int step) {
    if (loadedStep >= 0 && law.blockOf(step) == law.blockOf(loadedStep)) return;
    loadedStep = step;
    probabilities = law.table(step);
    meanActions = coupling.meanActionDistribution(probabilities);
  }
}
