package dev.formiga.control.model.floor;

import dev.formiga.control.io.Location;
import dev.formiga.control.model.MapMoves;
import java.util.Arrays;
import java.util.Comparator;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * Starts robots on distinct cells. Each in turn draws from the initial distribution, without the
 * cells that earlier robots have taken. Threads may share one.
 */
public final class DistinctStart {
  private final double[] initial;
  private final int statesPerCell;
  private final long robots;
  private final double[] cellWeights;

  /**
   * Takes the probability of each first state, and the location of the scenario.
   *
   * @throws dev.formiga.control.io.InputException if fewer cells have weight than there are robots
   */
  public DistinctStart(MapMoves map, double[] initial, long robots, Location scenario) {
    this.initial = initial;
    this.robots = robots;
    statesPerCell = map.posesPerCell() * map.statesPerPose();
    cellWeights = new double[initial.length / statesPerCell];
    for (int x = 0; x < initial.length; x++) cellWeights[x / statesPerCell] += initial[x];
    long room = Arrays.stream(cellWeights).filter(weight -> weight > 0).count();
    if (room >= robots) return;
    boolean mapIsFull = cellWeights.length < robots;
    throw scenario
        .near(mapIsFull ? "swarm" : "initial")
        .error(
            robots
                + " robots cannot start on distinct cells: "
                + (mapIsFull ? "the map has " + cellWeights.length : "initial allows " + room),
            "Use fewer robots, or " + (mapIsFull ? "a larger map" : "spread initial more widely"));
  }

  /** Draws the index of each robot's first state. */
  public int[] draw(RandomGenerator random) {
    // Drawing without replacement is a race of exponential times, each at its cell's rate.
    double[] logTimes = new double[cellWeights.length];
    for (int cell = 0; cell < logTimes.length; cell++) {
      logTimes[cell] =
          cellWeights[cell] > 0
              ? Math.log(-Math.log1p(-random.nextDouble())) - Math.log(cellWeights[cell])
              : Double.POSITIVE_INFINITY;
    }
    int[] states =
        IntStream.range(0, logTimes.length)
            .boxed()
            .sorted(Comparator.comparingDouble(cell -> logTimes[cell]))
            .limit(robots)
            .mapToInt(cell -> stateIn(cell, random))
            .toArray();
    // The winners of the race are in likelier cells, and a robot's number must not tell that.
    for (int robot = states.length - 1; robot > 0; robot--) {
      int other = random.nextInt(robot + 1);
      int state = states[other];
      states[other] = states[robot];
      states[robot] = state;
    }
    return states;
  }

  private int stateIn(int cell, RandomGenerator random) {
    double left = random.nextDouble() * cellWeights[cell];
    int state = -1;
    for (int x = cell * statesPerCell; left >= 0 && x < (cell + 1) * statesPerCell; x++) {
      if (initial[x] == 0) continue;
      state = x;
      left -= initial[x];
    }
    return state;
  }
}
