package dev.formiga.control.solve.parametric;

import dev.formiga.runtime.law.FiniteSampler;
import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.space.ProductSpace;
import java.util.random.RandomGenerator;

/** A Gaussian law with independent variables, as an equations plant's design model sees it. */
final class GridSampler implements FiniteSampler {
  private final GaussianLaw law;
  private final GaussianLaw.GaussianSampler sampler;
  private final SplitNormal[] parts;
  private final double[] mean;
  private final double[] probabilities;

  // A mean and the probabilities, for a block of one state.
  private final double[] oneMean = new double[1];
  private final double[][] columns;

  GridSampler(GaussianLaw law) {
    this.law = law;
    sampler = law.sampler();
    parts =
        ((ProductSpace) law.actions())
            .axes().stream().map(axis -> new SplitNormal(axis, 1)).toArray(SplitNormal[]::new);
    mean = new double[parts.length];
    probabilities = new double[law.actions().size()];
    columns = new double[probabilities.length][1];
  }

  @Override
  public boolean probabilities(int step, double[] state, double[] probabilities) {
    if (!sampler.mean(step, state, mean)) return false;
    for (int i = 0; i < parts.length; i++) {
      oneMean[0] = mean[i];
      parts[i].set(oneMean, law.factor(step, i, i), 1);
    }
    SplitNormal.product(parts, columns, 1);
    for (int u = 0; u < columns.length; u++) probabilities[u] = columns[u][0];
    return true;
  }

  @Override
  public boolean sample(int step, double[] state, RandomGenerator random, double[] action) {
    if (!probabilities(step, state, probabilities)) return false;
    law.actions().point(FixedPointCdf.pick(probabilities, FixedPointCdf.draw(random)), action, 0);
    return true;
  }
}
