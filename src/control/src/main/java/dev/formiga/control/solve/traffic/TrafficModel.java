package dev.formiga.control.solve.traffic;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.floor.DistinctStart;
import dev.formiga.control.model.floor.RobotClass;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.model.population.Statistic;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.space.CellSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What every stage of a traffic design knows about the robots and their map. The states of all
 * classes are numbered one class after another, and so are their poses. One law over those states
 * then serves the whole fleet. Tables over pairs are laid out as [u][x]. Threads may share one.
 */
final class TrafficModel {
  /** Where the objective is stated. */
  final Location location;

  final List<TrafficClass> classes = new ArrayList<>();

  /** The map, which all classes share. */
  final CellSpace cells;

  final Kernel kernel;
  final DistinctStart start;
  final int robots;
  final int states;
  final int poses;

  /** The most actions that any class has. Those that a class lacks are never allowed. */
  final int actions;

  /** ln C(u|x), and −∞ at each action that the scenario rules out. */
  final double[][] logIdeal;

  /** What a step costs, apart from its effort. It is +∞ at what is forbidden. */
  final double[][] cost;

  /**
   * How much less than usual a step costs, in units of the most that one step can save. The design
   * sees only this, so neither the scale of the cost nor a constant in it has any effect.
   */
  final double[][] gain;

  /** About the most moves that a shortest path across the map takes. */
  final int diameter;

  /** Whether some state costs less than another. If none does, every gain is 0 or a loss. */
  final boolean hasWork;

  /** The cost that a gain of 1 saves. */
  final double unit;

  private final Location fleet;
  private final TrafficClass[] classOfState;
  private final int[] poseOfState;
  private final int[] cellOfState;

  /** The cell that an action aims at, as [u][pose]. */
  private final int[][] targetCells;

  /** Takes the location of the fleet's scenario, and the model of each class. */
  TrafficModel(Location fleet, List<FiniteMdp> mdps) {
    this(fleet, mdps, null);
  }

  private TrafficModel(Location fleet, List<FiniteMdp> mdps, double @Nullable [][] charge) {
    this.fleet = fleet;
    location = fleet.near("objective");
    int firstState = 0;
    for (FiniteMdp mdp : mdps) {
      classes.add(new TrafficClass(mdp, firstState, charge));
      firstState += mdp.states();
    }
    states = firstState;
    cells = (CellSpace) mdps.get(0).plant().states();
    start = new DistinctStart(mdps.stream().map(FiniteMdp::robotClass).toList(), fleet);
    robots = classes.stream().mapToInt(each -> each.robots).sum();
    poses = classes.stream().mapToInt(each -> each.map.poses()).sum();
    actions = mdps.stream().mapToInt(FiniteMdp::actions).max().orElseThrow();
    diameter = classes.stream().mapToInt(TrafficClass::diameter).max().orElseThrow();
    double scale = classes.stream().mapToDouble(TrafficClass::costScale).max().orElseThrow();
    hasWork = scale > 0;
    unit = hasWork ? scale : 1;
    logIdeal = join(each -> each.logIdeal, Double.NEGATIVE_INFINITY);
    cost = join(each -> each.cost, 0);
    gain = join(each -> each.gain(unit), 0);
    classOfState = new TrafficClass[states];
    poseOfState = new int[states];
    cellOfState = new int[states];
    targetCells = new int[actions][poses];
    int firstPose = 0;
    for (TrafficClass each : classes) {
      number(each, firstPose);
      firstPose += each.map.poses();
    }
    kernel = joinKernels();
  }

  /** The same robots, which pay a charge for each pair beside the scenario's own costs. */
  TrafficModel withCharge(double[][] charge) {
    return new TrafficModel(fleet, classes.stream().map(each -> each.mdp).toList(), charge);
  }

  /** A start on distinct cells, from a weight for each state in place of {@code initial}. */
  DistinctStart startFrom(double[] weights) {
    List<RobotClass> spread = new ArrayList<>();
    for (TrafficClass each : classes) {
      double[] own =
          Arrays.copyOfRange(weights, each.firstState, each.firstState + each.mdp.states());
      spread.add(new RobotClass(each.map, own, each.robots, location));
    }
    return new DistinctStart(spread, fleet);
  }

  private void number(TrafficClass each, int firstPose) {
    for (int x = 0; x < each.mdp.states(); x++) {
      int pose = x / each.map.statesPerPose();
      classOfState[each.firstState + x] = each;
      poseOfState[each.firstState + x] = firstPose + pose;
      cellOfState[each.firstState + x] = pose / each.map.posesPerCell();
      for (int u = 0; u < actions; u++)
        targetCells[u][firstPose + pose] =
            each.map.target(pose, ownAction(each, u)) / each.map.posesPerCell();
    }
  }

  /** An action that a class lacks has the effect of {@code stay}. */
  private static int ownAction(TrafficClass each, int action) {
    return action < each.map.moves() ? action : BlockedMoves.STAY;
  }

  private Kernel joinKernels() {
    if (classes.size() == 1) return classes.get(0).mdp.kernel(0);
    Row own = new Row();
    return Kernel.of(
        states,
        actions,
        (x, u, row) -> {
          TrafficClass each = classOf(x);
          each.mdp.kernel(0).row(x - each.firstState, ownAction(each, u), own);
          for (int i = 0; i < own.size(); i++)
            row.add(each.firstState + own.index(i), own.value(i));
        });
  }

  /** Joins a table of each class, and gives the actions that a class lacks another value. */
  double[][] join(Function<TrafficClass, double[][]> tableOf, double lacking) {
    double[][] joined = new double[actions][];
    Arrays.setAll(joined, u -> Vectors.filled(states, lacking));
    for (TrafficClass each : classes) {
      double[][] own = tableOf.apply(each);
      for (int u = 0; u < own.length; u++)
        System.arraycopy(own[u], 0, joined[u], each.firstState, own[u].length);
    }
    return joined;
  }

  /** Adds to a table what some prices charge for each pair, given each class's statistic. */
  void addCharge(List<Statistic> statistics, double[] prices, double[][] table) {
    for (int c = 0; c < classes.size(); c++) {
      TrafficClass each = classes.get(c);
      double[][] own = each.partOf(table);
      statistics.get(c).chargePairs(prices, 1, own);
      for (int u = 0; u < own.length; u++) {
        statistics.get(c).chargeStates(prices, own[u]);
        System.arraycopy(own[u], 0, table[u], each.firstState, own[u].length);
      }
    }
  }

  boolean allows(int state, int action) {
    return logIdeal[action][state] > Double.NEGATIVE_INFINITY;
  }

  TrafficClass classOf(int state) {
    return classOfState[state];
  }

  int poseOf(int state) {
    return poseOfState[state];
  }

  int cellOf(int state) {
    return cellOfState[state];
  }

  /** Whether a state is the first of those that differ only in the robot's own variables. */
  boolean isFirstOfPose(int state) {
    return state == 0 || poseOf(state) != poseOf(state - 1);
  }

  /** The cell that an action aims at. */
  int targetCell(int state, int action) {
    return targetCells[action][poseOf(state)];
  }

  /** The size of the gains of a state's class, which is 1 for the class whose gains are largest. */
  double gainScale(int state) {
    double own = classOf(state).costScale();
    return own > 0 ? own / unit : 1;
  }

  /** A new table over the pairs. */
  double[][] table() {
    return new double[actions][states];
  }

  /** Sets a table to 0, and returns it. */
  static double[][] cleared(double[][] table) {
    for (double[] ofAction : table) Arrays.fill(ofAction, 0);
    return table;
  }

  /** Each state's expectation of a table, under a law. */
  double[] expect(double[][] law, double[][] table) {
    double[] means = new double[states];
    for (int u = 0; u < actions; u++) Vectors.addProduct(law[u], table[u], means);
    return means;
  }

  /** Each state's sum of a table. */
  double[] sumOverActions(double[][] table) {
    double[] sums = new double[states];
    for (double[] ofAction : table) Vectors.combine(sums, 1, ofAction, sums);
    return sums;
  }

  /** For each state, the weighted mean of some amounts over its class. It is 0 with no weight. */
  double[] classMeans(double[] weights, double[] amounts) {
    double[] means = new double[states];
    for (TrafficClass each : classes) {
      int end = each.firstState + each.mdp.states();
      double total = Double.MIN_NORMAL;
      double sum = 0;
      for (int x = each.firstState; x < end; x++) {
        total += weights[x];
        sum += weights[x] * amounts[x];
      }
      Arrays.fill(means, each.firstState, end, sum / total);
    }
    return means;
  }
}
