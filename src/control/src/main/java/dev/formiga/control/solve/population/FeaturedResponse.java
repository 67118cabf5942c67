package dev.formiga.control.solve.population;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.solve.finite.LawSink;
import dev.formiga.control.solve.parametric.FeatureSteps;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A class whose law has features, over one span. It sets the class's law from the weights θ, given
 * as [stage][weight], and finds what that law costs an agent who also pays the prices.
 */
final class FeaturedResponse {
  final BestResponse response;

  private final ClassFlow flow;
  private final FeatureSteps steps;
  private final Span span;
  private final double[][] logTilted;

  /** For each stage, the one whose weights it takes. */
  private final int[] weightStages;

  /** The class with a projection that only copies ln c̃, and its recursion. */
  private final ClassProblem copying;

  private ClassMove.Recursion recursion;

  /** It is +∞ at each state in which the span must not end, and 0 elsewhere. */
  private final double[] deadEnds;

  private final double[] unusedValues;
  private final FeatureSteps.Slope[] slopes;

  FeaturedResponse(BestResponse response, FeatureSteps steps, Span span) {
    this.response = response;
    this.steps = steps;
    this.span = span;
    weightStages = IntStream.range(0, span.stages()).map(span.weightStage()).toArray();
    flow = response.flow;
    ClassModel model = flow.model;
    logTilted = new double[model.actions][model.states];
    copying =
        new ClassProblem(
            model.problem.mdp(), LawSink.into(logTilted)::accept, model.problem.agents());
    recursion = new ClassMove.Recursion(copying, model.states, model.effort);
    response.raiseEffortTo(0);
    deadEnds =
        Arrays.stream(response.values[span.stages()])
            .map(v -> Double.isInfinite(v) ? v : 0)
            .toArray();
    unusedValues = new double[model.states];
    slopes = new FeatureSteps.Slope[span.stages()];
  }

  /** Plans from now on with the class's own effort or this one, whichever is greater. */
  void raiseEffortTo(double least) {
    response.raiseEffortTo(least);
    recursion = new ClassMove.Recursion(copying, flow.model.states, response.effort());
  }

  /** ln c̃ at a stage, from the present values after it. */
  private double[][] tilt(int stage, double[][][] prices) {
    recursion.backup(
        flow.moves.get(stage),
        prices[stage],
        response.values[stage + 1],
        unusedValues,
        LawSink.NONE);
    return logTilted;
  }

  /** The weights of a law that tries every action. */
  double[][] spreadOut() {
    return span.moves().stream().map(move -> steps.spreadOut()).toArray(double[][]::new);
  }

  /** Fits each stage to the free law at these prices, where the stages before it take the class. */
  double[][] fitToFreeLaw(double[][][] prices) {
    response.plan(prices);
    double[] marginal =
        span.isCycle() ? response.equations().stationaryDistribution() : flow.model.initial.clone();
    double[][] thetas = new double[span.stages()][];
    for (int s = 0; s < thetas.length; s++) {
      int t = span.moves().get(s);
      thetas[s] =
          steps.fit(t, s > 0 ? thetas[s - 1] : steps.spreadOut(), marginal, tilt(s, prices));
      steps.writeLaw(t, thetas[s], flow.law[s]);
      flow.advance(s, marginal, marginal);
    }
    return thetas;
  }

  /**
   * Makes the law that of some weights. It first moves them within their bounds, and makes them
   * equal at stages that share theirs.
   */
  void setLaw(double[][] thetas) {
    for (int s = 0; s < thetas.length; s++) {
      System.arraycopy(thetas[weightStages[s]], 0, thetas[s], 0, thetas[s].length);
      steps.clamp(thetas[s]);
      steps.writeLaw(span.moves().get(s), thetas[s], flow.law[s]);
    }
    response.lawChanged();
  }

  /**
   * For the law that was last set and measured, returns the class's part of the mean cost with the
   * prices paid, and writes its gradient. The class's values become that law's.
   */
  double differentiate(double[][] thetas, double[][][] prices, double[][] gradient) {
    // The steps charge the divergence at the class's own effort.
    double raised = response.effort() / flow.model.effort;
    double cycleCost = 0;
    if (span.isCycle()) {
      // The last law's values may be so large that they would swamp these.
      System.arraycopy(deadEnds, 0, response.values[thetas.length], 0, deadEnds.length);
      for (int s = thetas.length - 1; s >= 0; s--) {
        steps.evaluate(span.moves().get(s), thetas[s], tilt(s, prices), response.values[s]);
        scale(response.values[s], raised);
      }
      cycleCost = Vectors.expectation(flow.marginals[0], response.values[0]);
      response.improveEndValues();
    }
    double[] masses = new double[flow.model.states];
    for (int s = thetas.length - 1; s >= 0; s--) {
      double[] marginal = flow.marginals[s];
      Arrays.setAll(masses, x -> raised * flow.model.share * Math.max(0, marginal[x]));
      slopes[s] =
          steps.differentiate(
              span.moves().get(s), thetas[s], masses, tilt(s, prices), response.values[s]);
      scale(response.values[s], raised);
    }
    shareGradients(gradient);
    return flow.model.share
        * (span.isCycle()
            ? cycleCost
            : Vectors.expectation(flow.model.initial, response.values[0]));
  }

  /**
   * Gives stages that share their weights the mean of their gradients. A weight that a bound holds
   * at the stage whose weights they take is held at all of them.
   */
  private void shareGradients(double[][] gradient) {
    int[] counts = new int[gradient.length];
    Arrays.setAll(gradient, s -> new double[slopes[s].gradient().length]);
    for (int s = 0; s < gradient.length; s++) {
      double[] mean = gradient[weightStages[s]];
      double[] ofOwner = slopes[weightStages[s]].gradient();
      int count = ++counts[weightStages[s]];
      for (int j = 0; j < mean.length; j++) {
        if (ofOwner[j] != 0) mean[j] += (slopes[s].gradient()[j] - mean[j]) / count;
      }
    }
    Arrays.setAll(gradient, s -> gradient[weightStages[s]].clone());
  }

  private static void scale(double[] values, double factor) {
    for (int x = 0; x < values.length; x++) values[x] *= factor;
  }

  /** Multiplies by the inverse of the Fisher metric where it last differentiated. */
  void precondition(double[][] vector, double[][] out) {
    Arrays.setAll(out, s -> slopes[weightStages[s]].natural().apply(vector[s]));
  }
}
