package dev.formiga.control.model.floor;

import dev.formiga.control.model.MapMoves;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * The poses of robots that block each other, as in {@code collisions: block}. The simulator and the
 * rehearsals of a design both move their robots here. Robots are numbered class after class. It
 * serves one thread.
 */
public final class SharedFloor {
  /** By robot: the moves of its class, its pose, and its cell. */
  private final MoveTargets[] moves;

  private final int[] poses;
  private final int[] cells;
  private final int[] order;
  private final boolean[] taken;

  /** Chooses a robot's action when its turn comes. */
  public interface Driver {
    /**
     * Returns the index of the robot's action. A move that is blocked all the same does not happen.
     *
     * @param blocked for each action, whether it leads to a cell that holds another robot
     */
    int choose(int robot, boolean[] blocked);
  }

  private static final class MoveTargets {
    final MapMoves map;
    final boolean[] blocked;

    /** Where each move leads, as [pose·moves + move], which keeps a pose's neighbours together. */
    final int[] targetPoses;

    final int[] targetCells;

    MoveTargets(MapMoves map) {
      this.map = map;
      blocked = new boolean[map.moves()];
      targetPoses = new int[map.poses() * blocked.length];
      Arrays.setAll(targetPoses, i -> map.target(i / blocked.length, i % blocked.length));
      targetCells =
          map.posesPerCell() == 1
              ? targetPoses
              : Arrays.stream(targetPoses).map(pose -> pose / map.posesPerCell()).toArray();
    }
  }

  /** Takes each class's moves, and the poses as [class][robot]. No two may be in one cell. */
  public SharedFloor(List<MapMoves> maps, int[][] startPoses) {
    poses = Arrays.stream(startPoses).flatMapToInt(Arrays::stream).toArray();
    moves = new MoveTargets[poses.length];
    for (int c = 0, first = 0; c < maps.size(); first += startPoses[c++].length)
      Arrays.fill(moves, first, first + startPoses[c].length, new MoveTargets(maps.get(c)));
    order = IntStream.range(0, poses.length).toArray();
    cells = Arrays.stream(order).map(k -> poses[k] / moves[k].map.posesPerCell()).toArray();
    taken = new boolean[maps.get(0).poses() / maps.get(0).posesPerCell()];
    for (int cell : cells) {
      if (taken[cell]) throw new IllegalArgumentException("two robots start in one cell");
      taken[cell] = true;
    }
  }

  /** A robot's pose now. */
  public int pose(int robot) {
    return poses[robot];
  }

  /** Moves the robots one by one, in a fresh random order. A slip into a taken cell stays. */
  public void step(Driver driver, RandomGenerator random) {
    for (int turn = 0; turn < order.length; turn++) {
      int robot = robotAt(turn, random.nextDouble());
      int chosen = driver.choose(robot, beginTurn(robot));
      endTurn(robot, chosen, random.nextDouble());
    }
  }

  /**
   * The robot that has a turn, given a uniform draw. A caller that makes a {@link #step} itself
   * asks for each turn in order, and may do so before any robot moves.
   */
  public int robotAt(int turn, double uniform) {
    int other = turn + (int) (uniform * (order.length - turn));
    int robot = order[other];
    order[other] = order[turn];
    order[turn] = robot;
    return robot;
  }

  /** Begins a robot's turn, and returns which of its actions are blocked. The array is reused. */
  public boolean[] beginTurn(int robot) {
    MoveTargets own = moves[robot];
    boolean[] blocked = own.blocked;
    int row = poses[robot] * blocked.length;
    taken[cells[robot]] = false;
    for (int move = 0; move < blocked.length; move++)
      blocked[move] = taken[own.targetCells[row + move]];
    return blocked;
  }

  /** Ends that turn with an action, and a uniform draw that decides whether the robot slips. */
  public void endTurn(int robot, int chosen, double uniform) {
    MoveTargets own = moves[robot];
    int made = own.map.moveAt(chosen, uniform);
    if (!own.blocked[made]) {
      int at = poses[robot] * own.blocked.length + made;
      poses[robot] = own.targetPoses[at];
      cells[robot] = own.targetCells[at];
    }
    taken[cells[robot]] = true;
  }
}
