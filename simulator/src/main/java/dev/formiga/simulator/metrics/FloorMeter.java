package dev.formiga.simulator.metrics;

import dev.formiga.control.model.Simulation;
import dev.formiga.control.model.floor.WaitCounter;
import dev.formiga.control.scenario.AgentClass;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.simulator.context.Timeline;
import dev.formiga.simulator.context.TrialContext;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Measures how the robots of one run, of all classes, use their map. With no end, means are of the
 * second half.
 */
public final class FloorMeter {
  /** What stands for the state, the cell and the place of a robot that has left. */
  public static final int GONE = -2;

  private final CellSpace map;
  private final Timeline timeline;
  private final @Nullable FloorRecorder recorder;
  private final WaitCounter waits;
  private final BitSet visited = new BitSet();

  /** The robots at each place of the map, which has a border of one empty place all round. */
  private final int[] present;

  private final int[] placeOfCell;

  /** By class: the number of states in each cell, and the number of its first robot. */
  private final int[] statesPerCell;

  private final int[] firstRobot;

  /** Each robot's cell, and its place in {@link #present}. */
  private final int[] cells;

  private final int[] places;
  private double measured;
  private double waited;
  private double neighbours;

  /** Takes the parts of the first class. The first run also records what a report draws. */
  public FloorMeter(TrialContext context, SnapshotRecorder snapshots, int run) {
    map = (CellSpace) context.plant.states;
    timeline = context.timeline;
    int robots = context.size.fleetPlants;
    List<AgentClass> classes = context.fleet.classes();
    statesPerCell =
        classes.stream().mapToInt(each -> FloorRecorder.statesOf(each).perCell()).toArray();
    firstRobot = new int[classes.size()];
    for (int c = 1; c < firstRobot.length; c++)
      firstRobot[c] = firstRobot[c - 1] + (int) classes.get(c - 1).agents();
    recorder =
        run == 0 ? snapshots.recordFloor(new FloorRecorder(classes, robots, timeline)) : null;
    waits = new WaitCounter(robots);
    present = new int[(map.rows() + 2) * (map.columns() + 2)];
    placeOfCell = new int[map.cellCount()];
    for (int row = 0; row < map.rows(); row++) {
      for (int column = 0; column < map.columns(); column++) {
        int cell = map.at(row, column);
        if (cell >= 0) placeOfCell[cell] = (row + 1) * (map.columns() + 2) + column + 1;
      }
    }
    cells = new int[robots];
    places = new int[robots];
  }

  /** About how much memory one meter takes. */
  public static double bytes(TrialContext context) {
    if (!context.fleet.measuresFloor()) return 0;
    CellSpace map = (CellSpace) context.plant.states;
    return 4.0 * (map.rows() + 2) * (map.columns() + 2)
        + 8.0 * map.cellCount()
        + 32.0 * context.size.plants;
  }

  /**
   * Takes the index of the state of each robot of a class. A robot at −1 counts as not having
   * moved. The classes must come in order at each step.
   */
  public void observe(int t, int agentClass, int[] states) {
    for (int i = 0; i < states.length; i++) {
      int robot = firstRobot[agentClass] + i;
      if (states[i] == GONE) remove(t, robot);
      else move(t, robot, states[i] < 0 ? cells[robot] : states[i] / statesPerCell[agentClass]);
      if (recorder != null) recorder.observe(t, robot, cells[robot], agentClass, states[i]);
    }
    if (agentClass == firstRobot.length - 1 && t > timeline.firstCharged()) countNeighbours();
  }

  private void remove(int t, int robot) {
    if (t > 0 && cells[robot] != GONE) present[places[robot]]--;
    cells[robot] = GONE;
    places[robot] = GONE;
  }

  private void move(int t, int robot, int cell) {
    boolean stayed = t > 0 && cell == cells[robot];
    waits.record(robot, stayed);
    if (stayed) {
      if (t > timeline.firstCharged()) waited++;
      return;
    }
    if (t > 0) present[places[robot]]--;
    cells[robot] = cell;
    places[robot] = placeOfCell[cell];
    present[places[robot]]++;
    visited.set(cell);
  }

  private void countNeighbours() {
    int width = map.columns() + 2;
    for (int at : places) {
      if (at == GONE) continue;
      measured++;
      neighbours +=
          present[at - 1]
              + present[at]
              + present[at + 1]
              + present[at - width]
              + present[at + width]
              - 1;
    }
  }

  /** The figures that {@link Simulation#FLOOR_FIGURES} names. */
  static List<FigureMetric> metrics() {
    return List.of(
        new MeanOverRuns(
            "coverage",
            "share of the free cells that some robot visited",
            run -> (double) run.floor().visited.cardinality() / run.floor().map.cellCount()),
        new MeanOverRuns(
            "crowding",
            "other robots in a robot's cell and the four beside it",
            run -> run.floor().neighbours / run.floor().measured),
        new MeanOverRuns(
            "waiting_share",
            "share of the robots' steps that ended in the same cell",
            run -> run.floor().waited / run.floor().measured),
        new MaxOverRuns(
            "longest_wait",
            "most steps in a row that any robot of any run spent in one cell",
            run -> run.floor().waits.longest()));
  }
}
