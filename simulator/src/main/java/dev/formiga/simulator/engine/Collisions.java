package dev.formiga.simulator.engine;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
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
  }

  /** Settles each robot's action, and the pose at which its coming move ends. */
  void resolve(StepContext step, double zeta) {
    double felt = Double.isNaN(zeta) ? 0 : zeta;
    run.workspaces()
        .with(
            workspace ->
                floor.step(
                    (robot, blocked) -> choose(step, felt, workspace, robot, blocked), noise));
    for (ActionBlock block : blocks) {
      for (int i = 0; i < block.size; i++) block.plants.arriveAt(i, floor.pose(block.first + i));
    }
  }

  private int choose(
      StepContext step, double sent, Workspace workspace, int robot, boolean[] blocked) {
    ActionBlock block = blocks[robot / Points.BLOCK];
    int agent = robot - block.first;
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
