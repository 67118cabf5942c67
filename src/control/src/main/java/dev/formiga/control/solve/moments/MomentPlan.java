package dev.formiga.control.solve.moments;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.objective.ContinuousDensity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;

/** A law for each class over a stretch, with the moments, costs and outputs that it leads to. */
final class MomentPlan {
  final Fleet fleet;
  final Stretch stretch;

  final List<ContinuousDensity> densities;

  /** The outputs that have prices. */
  final List<FleetOutput> outputs;

  /** The mean of each output over all agents, by output and step. */
  final double[][] means;

  /** By step: the mean over all agents of their own costs, plus the densities' losses. */
  final double[] costs;

  private final List<List<Step>> steps = new ArrayList<>();
  private final List<List<TargetMiss>> misses = new ArrayList<>();

  /**
   * One class during one step.
   *
   * @param departure what an agent pays for its pair
   * @param arrival what it pays for its next state
   */
  record Step(
      ClassMotion motion, Expansion departure, Expansion arrival, List<Expansion> outputs) {}

  /** Chooses the classes' draws at a step, given their states. */
  interface Choice {
    List<Draw> at(int t, List<MultivariateNormal> states);
  }

  /**
   * Follows the fleet from its first states. If the moments overflow, the plan ends there, and its
   * cost is NaN.
   *
   * @param held a plan whose spreading to keep, so that a search sees the cost that its slopes
   *     describe; or null
   */
  MomentPlan(
      Fleet fleet,
      Stretch stretch,
      List<FleetOutput> outputs,
      List<ContinuousDensity> densities,
      Choice choice,
      @Nullable MomentPlan held) {
    this.fleet = fleet;
    this.stretch = stretch;
    this.outputs = outputs;
    this.densities = densities;
    means = new double[outputs.size()][stretch.steps()];
    costs = new double[stretch.steps()];
    List<MultivariateNormal> states = fleet.initial();
    for (int t = 0; t < costs.length; t++) {
      List<Draw> draws = choice.at(t, states);
      List<Step> classes = new ArrayList<>();
      for (int c = 0; c < fleet.classes(); c++) {
        AgentModel.Spreading spreading = held == null ? null : held.motion(t, c).spreading();
        ClassMotion motion =
            ClassMotion.of(
                fleet.agents.get(c), stretch.move(t), states.get(c), draws.get(c), spreading);
        if (!motion.isFinite()) {
          costs[t] = Double.NaN;
          return;
        }
        classes.add(measure(t, c, motion));
      }
      steps.add(classes);
      states = classes.stream().map(step -> step.motion.next().drawn).toList();
      misses.add(new ArrayList<>());
      for (ContinuousDensity density : densities) {
        if (density.counts(stretch.move(t)) && stretch.hasLimits(t))
          misses.get(t).add(new TargetMiss(density, fleet, stretch.move(t), states));
      }
      for (TargetMiss miss : misses.get(t)) costs[t] += miss.loss;
    }
  }

  private Step measure(int t, int c, ClassMotion motion) {
    AgentModel agent = fleet.agents.get(c);
    int move = stretch.move(t);
    Step step =
        new Step(
            motion,
            agent.departure(move, motion),
            agent.arrival(move, motion.next(), stretch.paysFinalCost(t)),
            outputs.stream().map(output -> output.mean(c, move, motion)).toList());
    costs[t] +=
        fleet.shares[c]
            * (step.departure.value() + step.arrival.value() + motion.spreading().constant());
    for (int k = 0; k < means.length; k++)
      means[k][t] += fleet.shares[c] * step.outputs.get(k).value();
    return step;
  }

  /** Another plan on the same stretch, whose moves spread the agents as this one's do. */
  MomentPlan varied(Choice choice) {
    return new MomentPlan(fleet, stretch, outputs, densities, choice, this);
  }

  /** The same law, with each move spreading the agents as the plant does at their mean. */
  MomentPlan relinearized() {
    if (fleet.agents.stream().allMatch(AgentModel::staysNormal)) return this;
    return new MomentPlan(fleet, stretch, outputs, densities, this::draws, null);
  }

  /** The draws under the law of step t, for agents whose states may differ from the planned. */
  List<Draw> draws(int t, List<MultivariateNormal> states) {
    return IntStream.range(0, states.size())
        .mapToObj(c -> motion(t, c).draw().shifted(gap(t, c, states.get(c))))
        .toList();
  }

  /** How far the mean of some states is from that of a class at a step. */
  SimpleMatrix gap(int t, int c, MultivariateNormal states) {
    return fleet.agents.get(c).variables.gap(states.mean(), motion(t, c).states().mean());
  }

  /** A class's states from one step to the end of the law's last. */
  List<MultivariateNormal> states(int c, int firstStep) {
    int end = stretch.lawSteps();
    return IntStream.rangeClosed(firstStep, end)
        .mapToObj(t -> t < end ? motion(t, c).states() : motion(t - 1, c).next().drawn)
        .toList();
  }

  /** How far the fleet is from each target that counts at the end of a step. */
  List<TargetMiss> misses(int t) {
    return misses.get(t);
  }

  Step step(int t, int c) {
    return steps.get(t).get(c);
  }

  ClassMotion motion(int t, int c) {
    return step(t, c).motion;
  }

  int steps() {
    return costs.length;
  }

  /** The sum of the {@link #costs}, or NaN if any cost or output is not finite. */
  double ownCost() {
    double sum = Vectors.sum(costs);
    return Double.isFinite(sum) && Arrays.stream(means).allMatch(Vectors::isFinite)
        ? sum
        : Double.NaN;
  }
}
