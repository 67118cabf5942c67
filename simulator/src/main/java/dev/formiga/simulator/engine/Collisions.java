package dev.formiga.simulator.engine;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.floor.DistinctStart;
import dev.formiga.control.model.floor.RobotClass;
import dev.formiga.control.model.floor.SharedFloor;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialStreams;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.LawInputs;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the robots of one run block each other, whatever their classes and whichever fleet model
 * gives them their actions.
 *
 * <p>When a robot's turn comes, the action that it drew stands if its cell is free. Otherwise the
 * robot draws again among the free actions, with the runtime's own draw. Together that is exactly
 * one draw among the free actions. A robot whose action is safe or held draws nothing, and stays if
 * it is blocked.
 */
final class Collisions {
  private final int classCount;
  private final Noise noise;
  private final List<Member> classes = new ArrayList<>();

  /** The robots in the floor's order. Both are made again after any class has changed. */
  private Robot[] robots = {};

  private @Nullable SharedFloor floor;

  /** One class, with the step at which its agents last drew and the tilt that they were sent. */
  private static final class Member {
    final ActionBlock[] blocks;
    RunContext run;
    long t;
    double zeta;
    boolean chargesEffort;

    Member(RunContext run, ActionBlock[] blocks) {
      this.run = run;
      this.blocks = blocks;
    }

    FiniteMdp mdp() {
      return run.context().plant.mdp();
    }

    Stream<Robot> robots() {
      return Arrays.stream(blocks)
          .flatMap(
              block ->
                  IntStream.range(0, block.size).mapToObj(item -> new Robot(this, block, item)));
    }
  }

  private record Robot(Member member, ActionBlock block, int item) {
    int action() {
      return (int) block.columns()[0][item];
    }
  }

  private Collisions(RunContext first) {
    classCount = first.context().fleet.classes().size();
    noise = first.noise(TrialStreams.Use.COLLISIONS, 0);
  }

  /** Adds a class to its run's floor. Once the last has joined, all move to distinct cells. */
  static Collisions join(RunContext run, ActionBlock[] blocks) {
    Collisions collisions = run.common(Collisions.class, () -> new Collisions(run));
    collisions.classes.add(new Member(run, blocks));
    if (collisions.classes.size() == collisions.classCount) collisions.start(run.context().fleet);
    return collisions;
  }

  private void start(Scenario fleet) {
    List<RobotClass> all = classes.stream().map(each -> each.mdp().robotClass()).toList();
    int[][] states = new DistinctStart(all, fleet.location()).draw(noise);
    for (int c = 0; c < states.length; c++) {
      for (ActionBlock block : classes.get(c).blocks) {
        for (int i = 0; i < block.size; i++) block.plants.restart(i, states[c][block.first + i]);
      }
    }
  }

  /** Goes on with the robots that a class's blocks now hold, on the run's present map. */
  void continueIn(RunContext next) {
    classes.get(next.context().agentClass).run = next;
    floor = null;
  }

  /**
   * Notes that a class's agents have drawn. After the last class, it settles each robot's action,
   * and the pose at which its coming move ends.
   */
  void decided(int agentClass, StepContext step, double zeta) {
    Member member = classes.get(agentClass);
    member.t = step.t;
    member.zeta = Double.isNaN(zeta) ? 0 : zeta;
    member.chargesEffort = step.charged && member.mdp().chargesEffort();
    if (agentClass == classCount - 1) resolve();
  }

  private void resolve() {
    SharedFloor shared = floor();
    shared.step((k, blocked) -> choose(robots[k], blocked), noise);
    for (int k = 0; k < robots.length; k++)
      robots[k].block.plants.arriveAt(robots[k].item, shared.pose(k));
  }

  private SharedFloor floor() {
    if (floor != null) return floor;
    robots = classes.stream().flatMap(Member::robots).toArray(Robot[]::new);
    floor =
        new SharedFloor(
            classes.stream()
                .map(each -> each.run.context().plant.model.mapMoves().orElseThrow())
                .toList(),
            classes.stream()
                .map(
                    each ->
                        each.robots()
                            .mapToInt(robot -> robot.block.plants.pose(robot.item))
                            .toArray())
                .toArray(int[][]::new));
    return floor;
  }

  private int choose(Robot robot, boolean[] blocked) {
    boolean isHindered = blocked[robot.action()] || (robot.member.chargesEffort && any(blocked));
    if (isHindered && !robot.block.isIdle(robot.item))
      robot.member.run.workspaces().with(workspace -> drawAmongFree(robot, blocked, workspace));
    return robot.action();
  }

  /** Replaces a blocked action, and gives the action its probability among the free ones. */
  private void drawAmongFree(Robot robot, boolean[] blocked, Workspace workspace) {
    ActionBlock block = robot.block;
    int agent = robot.item;
    LawInputs inputs = block.lawInputs;
    if (inputs == null) block.plants.points().get(agent, workspace.state);
    long t = inputs == null ? robot.member.t : inputs.steps[agent];
    double zeta = inputs == null ? robot.member.zeta : inputs.zetas[agent];
    double[] state = inputs == null ? workspace.state : inputs.states[agent];
    if (blocked[robot.action()]) {
      boolean drawn = workspace.decider.decide(t, state, zeta, blocked, noise, workspace.action);
      block.set(agent, drawn ? (int) workspace.action[0] : BlockedMoves.STAY);
    }
    if (robot.member.chargesEffort
        && workspace.decider.probabilities(t, state, zeta, workspace.probabilities))
      block.setLogProbability(agent, logShare(workspace.probabilities, blocked, robot.action()));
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
