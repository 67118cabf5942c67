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

  GridSampler(GaussianLaw law) {
    this.law = law;
    sampler = law.sampler();
    parts =
        ((ProductSpace) law.actions())
            .axes().stream().map(SplitNormal::new).toArray(SplitNormal[]::new);
    mean = new double[parts.length];
    probabilities = new double[law.actions().size()];
  }

  @Override
  public boolean probabilities(int step, double[] state, double[] probabilities) {
    if (!sampler.mean(step, state, mean)) return false;
    for (int i = 0; i < parts.length; i++) parts[i].set(mean[i], law.factor(step, i, i));
    SplitNormal.product(parts, probabilities);
    return true;
  }

  @Override
  public boolean sample(int step, double[] state, RandomGenerator random, double[] action) {
    if (!probabilities(step, state, probabilities)) return false;
    law.actions().point(FixedPointCdf.pick(probabilities, FixedPointCdf.draw(random)), action, 0);
    return true;
  }
}
