package dev.formiga.control.solve.traffic;

import java.util.ArrayList;
import java.util.List;

/**
 * Groups the values of a robot's own variables by where it then wants to go. A loaded robot and an
 * empty one are on different errands, and two whose batteries differ a little are on the same.
 */
final class Errands {
  /** Laws that differ by less than this, in mean total variation, serve the same errand. */
  private static final double ALIKE = 0.2;

  private final int[] errandOfValues;
  private final int count;

  /**
   * Compares the best laws of a lone robot, at the poses that it visits. Elsewhere, as in a dead
   * end, every errand may lead the same way.
   */
  Errands(TrafficModel model, double[][] law, double[] spread) {
    double[] visits = new double[model.map.poses()];
    for (int x = 0; x < spread.length; x++) visits[x / model.map.statesPerPose()] += spread[x];
    errandOfValues = new int[model.map.statesPerPose()];
    List<Integer> examples = new ArrayList<>();
    for (int values = 0; values < errandOfValues.length; values++) {
      int errand = 0;
      while (errand < examples.size()
          && distance(law, visits, values, examples.get(errand)) > ALIKE) errand++;
      if (errand == examples.size()) examples.add(values);
      errandOfValues[values] = errand;
    }
    count = examples.size();
  }

  private double distance(double[][] law, double[] visits, int one, int other) {
    double sum = 0;
    for (double[] ofAction : law) {
      for (int pose = 0; pose < visits.length; pose++) {
        int first = pose * errandOfValues.length;
        sum += visits[pose] * Math.abs(ofAction[first + one] - ofAction[first + other]);
      }
    }
    return sum / 2;
  }

  int count() {
    return count;
  }

  /** The errand of a robot in a state. */
  int of(int state) {
    return errandOfValues[state % errandOfValues.length];
  }
}
