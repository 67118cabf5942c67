package dev.formiga.simulator.engine;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.MapMoves;
import dev.formiga.control.model.floor.SharedFloor;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.context.TrialStreams;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.LawInputs;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Makes the robots of one run block each other, whichever fleet model gives them their actions.
 *
 * <p>When a robot's turn comes, the action that it drew stands if its cell is free. Otherwise the
 * robot draws again among the free actions, with the runtime's own draw. Together that is exactly
 * one draw among the free actions. A robot whose action is safe or held draws nothing, and stays if
 * it is blocked.
 */
final class Collisions {
  private final RunContext run;
  private final ActionBlock[] blocks;
  private final Noise noise;
  private final SharedFloor floor;
  private final boolean chargesEffort;

  /** The block of each robot on the floor, and the number of each block's first robot. */
  private final int[] blockOf;

  private final int[] firstOf;

  /** Moves the robots of these blocks to distinct cells. */
  Collisions(RunContext run, ActionBlock[] blocks) {
    this.run = run;
    this.blocks = blocks;
    TrialContext context = run.context();
    noise = run.noise(TrialStreams.Use.COLLISIONS, 0);
    chargesEffort = context.plant.mdp().chargesEffort();
    MapMoves map = context.plant.model.mapMoves().orElseThrow();
    int[] states = context.plant.mdp().distinctStart().draw(noise);
    int[] poses = new int[states.length];
    for (ActionBlock block : blocks) {
      for (int i = 0; i < block.size; i++) {
        block.plants.restart(i, states[block.first + i]);
        poses[block.first + i] = states[block.first + i] / map.statesPerPose();
      }
    }
    floor = new SharedFloor(map, poses);
    blockOf = blockOfRobots(blocks);
    firstOf = firstRobots(blocks);
  }

  /**
   * Goes on with the robots that the blocks now hold, where they stand, on the run's present map.
   */
  Collisions(RunContext run, Collisions earlier) {
    this.run = run;
    blocks = earlier.blocks;
    noise = earlier.noise;
    chargesEffort = run.context().plant.mdp().chargesEffort();
    MapMoves map = run.context().plant.model.mapMoves().orElseThrow();
    blockOf = blockOfRobots(blocks);
    firstOf = firstRobots(blocks);
    floor =
        new SharedFloor(
            map,
            Arrays.stream(blocks)
                .flatMapToInt(block -> IntStream.range(0, block.size).map(block.plants::pose))
                .toArray());
  }

  private static int[] blockOfRobots(ActionBlock[] blocks) {
    return IntStream.range(0, blocks.length)
        .flatMap(k -> IntStream.range(0, blocks[k].size).map(item -> k))
        .toArray();
  }

  private static int[] firstRobots(ActionBlock[] blocks) {
    int[] first = new int[blocks.length];
    for (int k = 1; k < first.length; k++) first[k] = first[k - 1] + blocks[k - 1].size;
    return first;
  }

  /** Settles each robot's action, and the pose at which its coming move ends. */
  void resolve(StepContext step, double zeta) {
    double felt = Double.isNaN(zeta) ? 0 : zeta;
    run.workspaces()
        .with(
            workspace ->
                floor.step(
                    (robot, blocked) -> choose(step, felt, workspace, robot, blocked), noise));
    for (int robot = 0; robot < blockOf.length; robot++)
      blocks[blockOf[robot]].plants.arriveAt(robot - firstOf[blockOf[robot]], floor.pose(robot));
  }

  private int choose(
      StepContext step, double sent, Workspace workspace, int robot, boolean[] blocked) {
    ActionBlock block = blocks[blockOf[robot]];
    int agent = robot - firstOf[blockOf[robot]];
    int action = (int) block.columns()[0][agent];
    boolean charged = step.charged && chargesEffort;
    if (block.isIdle(agent) || !(blocked[action] || (charged && any(blocked)))) return action;
    LawInputs inputs = block.lawInputs;
    if (inputs == null) block.plants.points().get(agent, workspace.state);
    long t = inputs == null ? step.t : inputs.steps[agent];
    double zeta = inputs == null ? sent : inputs.zetas[agent];
    double[] state = inputs == null ? workspace.state : inputs.states[agent];
    if (blocked[action]) {
      boolean drawn = workspace.decider.decide(t, state, zeta, blocked, noise, workspace.action);
      action = drawn ? (int) workspace.action[0] : BlockedMoves.STAY;
      block.set(agent, action);
    }
    if (charged && workspace.decider.probabilities(t, state, zeta, workspace.probabilities))
      block.setLogProbability(agent, logShare(workspace.probabilities, blocked, action));
    return action;
  }

  private static boolean any(boolean[] blocked) {
    for (boolean one : blocked) {
      if (one) return true;
    }
    return false;
  }

  /** ln c of an action among the free ones. It is NaN, and costs nothing, if none has weight. */
  private static double logShare(double[] probabilities, boolean[] blocked, int action) {
    double free = 0;
    for (int u = 0; u < blocked.length; u++) free += blocked[u] ? 0 : probabilities[u];
    return Math.log(probabilities[action] / free);
  }
}
