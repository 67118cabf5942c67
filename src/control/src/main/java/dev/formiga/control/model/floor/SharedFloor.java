package dev.formiga.control.model.floor;

import dev.formiga.control.model.MapMoves;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/**
 * The poses of robots that block each other, as in {@code collisions: block}. The simulator and the
 * rehearsals of a design both move their robots here. It serves one thread.
 */
public final class SharedFloor {
  private final MapMoves map;
  private final int posesPerCell;

  /** The map's targets, as [pose·moves + move], which keeps a pose's neighbours together. */
  private final int[] targets;

  private final int[] poses;
  private final int[] order;
  private final boolean[] taken;
  private final boolean[] blocked;

  /** Chooses a robot's action when its turn comes. */
  public interface Driver {
    /**
     * Returns the index of the robot's action. A move that is blocked all the same does not happen.
     *
     * @param blocked for each action, whether it leads to a cell that holds another robot
     */
    int choose(int robot, boolean[] blocked);
  }

  /** Places a robot at each pose. No two may be in one cell. */
  public SharedFloor(MapMoves map, int[] poses) {
    this.map = map;
    this.poses = poses.clone();
    posesPerCell = map.posesPerCell();
    order = new int[poses.length];
    Arrays.setAll(order, robot -> robot);
    taken = new boolean[map.poses()];
    blocked = new boolean[map.moves()];
    targets = new int[map.poses() * blocked.length];
    Arrays.setAll(targets, i -> map.target(i / blocked.length, i % blocked.length));
    for (int pose : poses) {
      if (taken[pose]) throw new IllegalArgumentException("two robots start in one cell");
      mark(pose, true);
    }
  }

  /** A robot's pose now. */
  public int pose(int robot) {
    return poses[robot];
  }

  /** Moves the robots one by one, in a fresh random order. A slip into a taken cell stays. */
  public void step(Driver driver, RandomGenerator random) {
    for (int turn = 0; turn < order.length; turn++) {
      int other = turn + (int) (random.nextDouble() * (order.length - turn));
      int robot = order[other];
      order[other] = order[turn];
      order[turn] = robot;
      int pose = poses[robot];
      int row = pose * blocked.length;
      mark(pose, false);
      for (int move = 0; move < blocked.length; move++) blocked[move] = taken[targets[row + move]];
      int made = map.drawMove(driver.choose(robot, blocked), random);
      if (!blocked[made]) pose = targets[row + made];
      mark(pose, true);
      poses[robot] = pose;
    }
  }

  /** Marks every pose of a pose's cell, so that looking at a neighbour needs no division. */
  private void mark(int pose, boolean isTaken) {
    if (posesPerCell == 1) {
      taken[pose] = isTaken;
      return;
    }
    int first = pose - pose % posesPerCell;
    Arrays.fill(taken, first, first + posesPerCell, isTaken);
  }
}
