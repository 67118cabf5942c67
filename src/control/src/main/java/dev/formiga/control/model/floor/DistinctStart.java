package dev.formiga.control.model.floor;

import dev.formiga.control.io.Location;
import java.util.Comparator;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * Starts robots on distinct cells. Each in turn draws from its class's initial distribution,
 * without the cells that earlier robots have taken. Threads may share one.
 */
public final class DistinctStart {
  private final List<RobotClass> classes;

  /** The probability that a lone robot starts in each cell, as [class][cell]. */
  private final double[][] cellWeights;

  /** The classes in the order in which they draw. The one with the fewest cells goes first. */
  private final List<Integer> order;

  /**
   * Takes the classes, and the location of the whole fleet's scenario.
   *
   * @throws dev.formiga.control.io.InputException if some robot may find no cell left
   */
  public DistinctStart(List<RobotClass> classes, Location fleet) {
    this.classes = classes;
    cellWeights = classes.stream().map(RobotClass::cellWeights).toArray(double[][]::new);
    long robots = classes.stream().mapToLong(RobotClass::robots).sum();
    if (robots > cellWeights[0].length) {
      throw fleet
          .near("swarm")
          .error(
              robots
                  + " robots cannot start on distinct cells: the map has "
                  + cellWeights[0].length,
              "Use fewer robots, or a larger map");
    }
    order =
        IntStream.range(0, classes.size())
            .boxed()
            .sorted(Comparator.comparingLong(c -> commonCells(c, c)))
            .toList();
    for (int turn = 0; turn < order.size(); turn++)
      requireRoom(order.get(turn), order.subList(0, turn));
  }

  /** The number of cells in which both of two classes may start. */
  private long commonCells(int one, int other) {
    return IntStream.range(0, cellWeights[one].length)
        .filter(cell -> cellWeights[one][cell] > 0 && cellWeights[other][cell] > 0)
        .count();
  }

  private void requireRoom(int c, List<Integer> earlier) {
    long room = commonCells(c, c);
    long lost =
        earlier.stream().mapToLong(e -> Math.min(classes.get(e).robots(), commonCells(c, e))).sum();
    RobotClass own = classes.get(c);
    if (room - lost >= own.robots()) return;
    throw own.location()
        .near("initial")
        .error(
            own.robots()
                + " robots cannot start on distinct cells: initial allows "
                + room
                + (lost > 0
                    ? ", and other classes may take " + Math.min(room, lost) + " of them"
                    : ""),
            "Use fewer robots, or spread initial more widely");
  }

  /** Draws the index of each robot's first state, as [class][robot]. */
  public int[][] draw(RandomGenerator random) {
    int[][] states = new int[classes.size()][];
    boolean[] taken = new boolean[cellWeights[0].length];
    for (int c : order) {
      states[c] = drawClass(c, taken, random);
      for (int state : states[c]) taken[state / classes.get(c).statesPerCell()] = true;
    }
    return states;
  }

  private int[] drawClass(int c, boolean[] taken, RandomGenerator random) {
    // To draw without replacement, each cell gets an exponential time whose rate is its weight, and
    // the cells with the earliest times are chosen.
    double[] logTimes = new double[taken.length];
    for (int cell = 0; cell < logTimes.length; cell++) {
      logTimes[cell] =
          cellWeights[c][cell] > 0 && !taken[cell]
              ? Math.log(-Math.log1p(-random.nextDouble())) - Math.log(cellWeights[c][cell])
              : Double.POSITIVE_INFINITY;
    }
    int[] states =
        IntStream.range(0, logTimes.length)
            .boxed()
            .sorted(Comparator.comparingDouble(cell -> logTimes[cell]))
            .limit(classes.get(c).robots())
            .mapToInt(cell -> drawStateIn(c, cell, random))
            .toArray();
    // The earliest cells are the likelier ones, and a robot's number must not depend on its cell.
    for (int robot = states.length - 1; robot > 0; robot--) {
      int other = random.nextInt(robot + 1);
      int state = states[other];
      states[other] = states[robot];
      states[robot] = state;
    }
    return states;
  }

  private int drawStateIn(int c, int cell, RandomGenerator random) {
    double[] initial = classes.get(c).initial();
    int perCell = classes.get(c).statesPerCell();
    double left = random.nextDouble() * cellWeights[c][cell];
    int state = -1;
    for (int x = cell * perCell; left >= 0 && x < (cell + 1) * perCell; x++) {
      if (initial[x] == 0) continue;
      state = x;
      left -= initial[x];
    }
    return state;
  }
}
