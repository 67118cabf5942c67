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

  /** Compares the best laws of a lone robot. */
  Errands(TrafficModel model, double[][] law) {
    errandOfValues = new int[model.map.statesPerPose()];
    List<Integer> examples = new ArrayList<>();
    for (int values = 0; values < errandOfValues.length; values++) {
      int errand = 0;
      while (errand < examples.size() && distance(model, law, values, examples.get(errand)) > ALIKE)
        errand++;
      if (errand == examples.size()) examples.add(values);
      errandOfValues[values] = errand;
    }
    count = examples.size();
  }

  private static double distance(TrafficModel model, double[][] law, int one, int other) {
    double sum = 0;
    for (double[] ofAction : law) {
      for (int first = 0; first < model.states; first += model.map.statesPerPose())
        sum += Math.abs(ofAction[first + one] - ofAction[first + other]);
    }
    return sum / 2 / model.map.poses();
  }

  int count() {
    return count;
  }

  /** The errand of a robot in a state. */
  int of(int state) {
    return errandOfValues[state % errandOfValues.length];
  }
}
