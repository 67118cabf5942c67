package dev.formiga.control.solve.traffic;

import java.util.ArrayList;
import java.util.List;

/**
 * Groups robots by where they want to go, which their class and their own variables decide. A
 * loaded robot and an empty one are on different errands, and two whose batteries differ a little
 * are on the same.
 */
final class Errands {
  /** Laws that differ by less than this, in mean total variation, serve the same errand. */
  private static final double ALIKE = 0.2;

  private final int[] errandOfState;

  /** The first kind of robot that was found on each errand. */
  private final List<Kind> examples = new ArrayList<>();

  /**
   * The robots of one class whose own variables have one combination of values.
   *
   * @param values the index of that combination
   * @param visits the share of the class's robots at each of its poses
   */
  @SuppressWarnings("ArrayRecordComponent")
  private record Kind(TrafficClass robots, int values, double[] visits) {
    int stateAt(int pose) {
      return robots.firstState + pose * robots.map.statesPerPose() + values;
    }
  }

  /**
   * Compares the best laws of a lone robot, at the poses that it visits. Elsewhere, as in a dead
   * end, every errand may lead the same way.
   */
  Errands(TrafficModel model, double[][] law, double[] spread) {
    errandOfState = new int[model.states];
    for (TrafficClass each : model.classes) {
      int perPose = each.map.statesPerPose();
      double[] visits = new double[each.map.poses()];
      for (int x = 0; x < each.mdp.states(); x++)
        visits[x / perPose] += spread[each.firstState + x] * model.robots / each.robots;
      for (int values = 0; values < perPose; values++) {
        Kind kind = new Kind(each, values, visits);
        int errand = 0;
        while (errand < examples.size() && !areAlike(law, kind, examples.get(errand))) errand++;
        if (errand == examples.size()) examples.add(kind);
        for (int pose = 0; pose < visits.length; pose++) errandOfState[kind.stateAt(pose)] = errand;
      }
    }
  }

  /** Robots that turn and robots that step sideways have different poses, and are never alike. */
  private static boolean areAlike(double[][] law, Kind one, Kind other) {
    if (one.visits.length != other.visits.length) return false;
    double sum = 0;
    for (double[] ofAction : law) {
      for (int pose = 0; pose < one.visits.length; pose++) {
        double visits = (one.visits[pose] + other.visits[pose]) / 2;
        sum += visits * Math.abs(ofAction[one.stateAt(pose)] - ofAction[other.stateAt(pose)]);
      }
    }
    return sum / 2 <= ALIKE;
  }

  int count() {
    return examples.size();
  }

  /** The errand of a robot in a state. */
  int of(int state) {
    return errandOfState[state];
  }
}
