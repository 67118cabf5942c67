package dev.formiga.control.solve.affine;

import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.density.NormalIdeal;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.linear.LinearStage;
import dev.formiga.runtime.space.Axis;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import org.ejml.data.Complex_F64;
import org.ejml.simple.SimpleMatrix;

/** Ranges that give the search its scales, since a linear plant's scenario states none. */
final class LinearRanges {
  /** A range reaches so many stds to each side of a mean. */
  private static final double STDS = 4;

  /** The most steps over which actions are followed to see how far they move the state. */
  private static final int MAX_STEPS = 64;

  /** A range is at least this share of the largest value in it. */
  private static final double LEAST_SHARE = 1e-3;

  private final List<LinearStage> stages;
  private final Axis[] axes;

  /** Takes the move from each step, or the only one if they are all the same. */
  LinearRanges(Scenario scenario, List<LinearStage> stages) {
    this.stages = stages;
    List<String> names = scenario.plant().variables();
    int n = scenario.plant().states().dimension();
    axes = new Axis[names.size()];
    LinearStage first = stages.get(0);
    double[] variances = new double[names.size() - n];
    for (int i = 0; i < variances.length; i++) {
      variances[i] = first.usualSize(i) * first.usualSize(i);
      DoubleSummaryStatistics values = new DoubleSummaryStatistics();
      include(values, first.action().mean().get(i), STDS * first.usualSize(i));
      axes[n + i] = axis(names.get(n + i), values);
    }
    MultivariateNormal initial = ((Ideals.Normal) scenario.ideals()).initial();
    int steps = scenario.schedule().isEndless() ? MAX_STEPS : scenario.schedule().horizon();
    SimpleMatrix reach = reach(SimpleMatrix.diag(variances), Math.min(steps, MAX_STEPS));
    for (int v = 0; v < n; v++) {
      DoubleSummaryStatistics values = ofIdeals(v);
      double variance = initial.covariance().get(v, v) + reach.get(v, v);
      include(values, initial.mean().get(v), STDS * Math.sqrt(Math.max(0, variance)));
      axes[v] = axis(names.get(v), values);
    }
  }

  /**
   * The covariance that the noise and actions of a covariance give the state in some steps. An
   * unstable plant is slowed until it no longer grows, since feedback will stop that growth.
   */
  private SimpleMatrix reach(SimpleMatrix actions, int steps) {
    SimpleMatrix covariance = stages.get(0).a().createLike();
    double growth = 1;
    for (int t = 0; t < steps; t++) {
      LinearStage stage = stages.get(Math.min(t, stages.size() - 1));
      if (t < stages.size())
        growth =
            stage.a().eig().getEigenvalues().stream()
                .mapToDouble(Complex_F64::getMagnitude2)
                .reduce(1, Math::max);
      covariance =
          stage
              .a()
              .mult(covariance)
              .mult(stage.a().transpose())
              .divide(growth)
              .plus(stage.b().mult(actions).mult(stage.b().transpose()))
              .plus(stage.plant().noise());
    }
    return covariance;
  }

  /**
   * The range of a point's entry before any path is known. That of a state variable holds its
   * start, its ideal and what actions of the usual size can reach.
   */
  Axis of(int entry) {
    return axes[entry];
  }

  /** The values within one std of the ideal's mean, at the steps at which it has a std. */
  private DoubleSummaryStatistics ofIdeals(int variable) {
    DoubleSummaryStatistics values = new DoubleSummaryStatistics();
    for (LinearStage stage : stages) {
      NormalIdeal ideal = stage.state();
      if (ideal != null && Double.isFinite(ideal.std(variable)))
        include(values, ideal.mean().get(variable), ideal.std(variable));
    }
    return values;
  }

  private static void include(DoubleSummaryStatistics values, double mean, double radius) {
    values.accept(mean - radius);
    values.accept(mean + radius);
  }

  /** A variable that is always 0 has no scale, and gets a length of 1. */
  private static double length(DoubleSummaryStatistics values) {
    double size = Math.max(Math.abs(values.getMin()), Math.abs(values.getMax()));
    double length = Math.max(values.getMax() - values.getMin(), LEAST_SHARE * size);
    return length > 0 && Double.isFinite(length) ? length : 1;
  }

  private static Axis axis(String name, DoubleSummaryStatistics values) {
    double middle = (values.getMin() + values.getMax()) / 2;
    if (!Double.isFinite(middle)) middle = 0;
    return Axis.continuous(name, middle - length(values) / 2, middle + length(values) / 2, false);
  }
}
