package dev.formiga.simulator.engine;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.simulator.context.ModelStep;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.fleet.SensorModel;
import dev.formiga.simulator.metrics.BreachDetector;
import dev.formiga.simulator.metrics.Occupancy;
import dev.formiga.simulator.metrics.RunTotals;
import dev.formiga.simulator.run.CountSampler;
import dev.formiga.simulator.run.Departure;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;
import java.util.Arrays;
import java.util.Optional;

/**
 * A run whose flows are multinomial draws. With a tabulated kernel, the agents in a state are split
 * once, by Σᵤ c(u|x)·s(x'|x,u). Otherwise they are split by action and then by move. The few agents
 * whose paths are recorded are taken out of the counts and draw for themselves.
 */
final class MultinomialRun extends FlowRun {
  private PerStep<Optional<SuccessorTable>> tables;
  private boolean watchesActions;
  private final int[] followers;

  // The followers in each occupied state, as linked lists that end in −1: the first by position in
  // the occupancy, and the next by follower.
  private int[] firstFollower = new int[0];
  private final int[] nextFollower;

  MultinomialRun(
      RunContext run, SensorModel sensorModel, PerStep<Optional<SuccessorTable>> tables) {
    super(run, sensorModel);
    this.tables = tables;
    watchesActions = run.measurements().watchesActions();
    followers = new int[run.snapshots().follows(run.number()) ? run.snapshots().followedPlants : 0];
    nextFollower = new int[followers.length];
    Occupancy occupancy = pathCosts.occupancy;
    double passed = occupancy.counts[0];
    for (int k = 0, position = 0; k < followers.length; k++) {
      while (run.snapshots().plant(k) >= passed) passed += occupancy.counts[++position];
      followers[k] = occupancy.states[position];
    }
  }

  @Override
  int follower(int number) {
    return followers[number];
  }

  /** The tables are the first plant's, so a run whose plant changes does without them. */
  @Override
  public void continueIn(RunContext next) {
    if (!next.context().plant.equals(context.plant))
      tables = new PerStep<>(false, tick -> Optional.empty());
    watchesActions = next.measurements().watchesActions();
    super.continueIn(next);
  }

  @Override
  public int remove(Departure departure) {
    listFollowers();
    Occupancy occupancy = pathCosts.occupancy;
    int[] left = new int[occupancy.size];
    for (int position = 0; position < left.length; position++) {
      double[] state = context.plant.states.point(occupancy.states[position]);
      left[position] = unfollowed(position) - departure.takes(state, unfollowed(position));
      for (int k = firstFollower[position]; k >= 0; k = nextFollower[k]) {
        if (departure.takes(state)) followers[k] = -1;
        else left[position]++;
      }
    }
    pathCosts.keep(left);
    return Arrays.stream(left).sum();
  }

  private void listFollowers() {
    Occupancy occupancy = pathCosts.occupancy;
    if (firstFollower.length < occupancy.size) firstFollower = new int[occupancy.states.length];
    Arrays.fill(firstFollower, 0, occupancy.size, -1);
    for (int k = 0; k < followers.length; k++) {
      if (followers[k] < 0) continue;
      int position = occupancy.positionOf(followers[k]);
      nextFollower[k] = firstFollower[position];
      firstFollower[position] = k;
    }
  }

  @Override
  void move(StepContext step) {
    listFollowers();
    SuccessorTable table = tables.at(step.tick).orElse(null);
    forOccupiedStates(
        step,
        (from, to, group, workspace) -> {
          if (table != null) splitGroup(step, table, from, to, group, workspace);
          for (int position = from; table == null && position < to; position++)
            splitTwice(step, position, group, workspace);
        });
  }

  /** The agents in an occupied state whose paths are not recorded. */
  private int unfollowed(int position) {
    int agents = (int) pathCosts.occupancy.counts[position];
    for (int k = firstFollower[position]; k >= 0; k = nextFollower[k]) agents--;
    return agents;
  }

  private void splitGroup(
      StepContext step,
      SuccessorTable table,
      int from,
      int to,
      StateGroup group,
      Workspace workspace) {
    SuccessorSplit split = new SuccessorSplit(step, table);
    group.flows().reserve((to - from) * table.width);
    for (int position = from; position < to; position++)
      splitOnce(step, position, split, group, workspace);
    split.addActions(group.flows());
  }

  /**
   * This has no loop of its own. The JIT would compile it again, with all that it calls, for each
   * loop that became hot, and that takes longer than a run of a million agents.
   */
  private void splitOnce(
      StepContext step, int position, SuccessorSplit split, StateGroup group, Workspace workspace) {
    int x = pathCosts.occupancy.states[position];
    loadLaw(step, position, workspace);
    if (mayTakeForbidden(step, x, workspace)) {
      splitTwice(step, position, group, workspace);
      return;
    }
    split.begin(x, pathCosts.occupancy.counts[position], workspace.probabilities);
    split.drawCounts(unfollowed(position), group.noise());
    moveFollowers(position, split, group.noise());
    split.addFlows(position, group.flows());
  }

  private void moveFollowers(int position, SuccessorSplit split, Noise noise) {
    for (int k = firstFollower[position]; k >= 0; k = nextFollower[k])
      followers[k] = split.drawOne(noise);
  }

  /**
   * Whether the workspace's probabilities allow a forbidden action, so that actions must be
   * counted.
   */
  private static boolean mayTakeForbidden(StepContext step, int x, Workspace workspace) {
    for (int u = 0; u < workspace.probabilities.length; u++) {
      if (workspace.probabilities[u] > 0 && workspace.breaches.suspects(step, x, u)) return true;
    }
    return false;
  }

  private void splitTwice(StepContext step, int position, StateGroup group, Workspace workspace) {
    loadLaw(step, position, workspace);
    int[] counts = new int[workspace.probabilities.length];
    CountSampler.multinomial(
        unfollowed(position), workspace.probabilities, counts.length, group.noise(), counts);
    for (int u = 0; u < counts.length; u++) {
      if (counts[u] > 0) take(step, position, u, counts[u], group, workspace);
    }
    for (int k = firstFollower[position]; k >= 0; k = nextFollower[k]) {
      int u = FixedPointCdf.pick(workspace.probabilities, FixedPointCdf.draw(group.noise()));
      followers[k] = take(step, position, u, 1, group, workspace);
    }
  }

  /**
   * Moves some agents that all took action u, and returns the state that the last of them reached.
   */
  private int take(
      StepContext step, int position, int u, int agents, StateGroup group, Workspace workspace) {
    int x = pathCosts.occupancy.states[position];
    ModelStep model = step.model();
    Noise noise = group.noise();
    context.plant.actions.point(u, workspace.action, 0);
    if (watchesActions)
      workspace.checkConditions(
          step.t, asColumns(context.plant.states.point(x)), asColumns(workspace.action), 1, totals);
    workspace.breaches.action(step, x, u, agents, totals);
    group.flows().actions[u] += agents;
    if (run.measurements().meter.readsActions()) group.flows().taken.add(x, u, agents);
    Move move =
        new Move(
            step,
            position,
            x,
            u,
            workspace.action,
            step.charged ? model.actionCost(x, u, workspace.probabilities[u]) : 0,
            group.flows(),
            workspace.breaches,
            totals);

    Row row = workspace.row;
    if (model.movesOneByOne(agents)) {
      Kernel.TransitionSampler sampler = model.sampler(workspace.action, row);
      for (int i = 0; i < agents; i++)
        move.add(sampler.draw(x, u, noise), sampler.probability(), 1);
    } else {
      model.row(x, u, workspace.action, row);
      splitByMove(move, row, agents, noise);
    }
    return group.flows().to[group.flows().size - 1];
  }

  private static void splitByMove(Move move, Row row, int agents, Noise noise) {
    if (agents == 1) {
      int entry = row.draw(noise);
      move.add(row.index(entry), row.value(entry), 1);
      return;
    }
    double[] probabilities = row.values();
    int[] counts = new int[probabilities.length];
    CountSampler.multinomial(agents, probabilities, probabilities.length, noise, counts);
    for (int entry = 0; entry < counts.length; entry++) {
      if (counts[entry] > 0) move.add(row.index(entry), probabilities[entry], counts[entry]);
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Move(
      StepContext step,
      int position,
      int x,
      int u,
      double[] action,
      double effort,
      Flows flows,
      BreachDetector breaches,
      RunTotals totals) {
    void add(int next, double probability, int count) {
      double cost =
          step.charged ? effort + step.model().stageCost.move(x, u, action, next, probability) : 0;
      flows.add(position, next, count, cost, cost * cost);
      breaches.move(step.t + 1, x, u, next, count, totals);
    }
  }

  private static double[][] asColumns(double[] point) {
    return Arrays.stream(point).mapToObj(value -> new double[] {value}).toArray(double[][]::new);
  }
}
