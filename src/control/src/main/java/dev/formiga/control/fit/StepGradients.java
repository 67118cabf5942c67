package dev.formiga.control.fit;

import java.util.ArrayList;
import java.util.List;

/** Notes what each step's readings add to a score's gradient. */
final class StepGradients implements GaussianFilter.Listener {
  /** In the coordinates of the {@link SearchSpace}. */
  final List<double[]> steps = new ArrayList<>();

  private final Score score;
  private final double[] slopes;
  private int lastStep = -1;

  /** Takes the derivative of each constant by its coordinate. */
  StepGradients(Score score, double[] slopes) {
    this.score = score;
    this.slopes = slopes;
  }

  @Override
  public void predicted(int t, int sensor, double[] mean, double[] variance, double error) {
    if (t != lastStep) steps.add(new double[slopes.length]);
    lastStep = t;
    double[] before = score.gradient.clone();
    score.predicted(t, sensor, mean, variance, error);
    double[] step = steps.get(steps.size() - 1);
    for (int k = 0; k < step.length; k++) step[k] += (score.gradient[k] - before[k]) * slopes[k];
  }

  @Override
  public boolean wantsGaps() {
    return false;
  }
}
