package dev.formiga.runtime.law;

import dev.formiga.runtime.codec.Encoder;
import dev.formiga.runtime.space.Space;
import java.io.IOException;
import java.util.function.Function;

/**
 * A Gaussian law as a finite design model sees it, with its actions moved to the points of their
 * grid. It is written to a file as the Gaussian law itself.
 *
 * @param samplers makes the samplers that move the actions to the grid
 */
public record DiscretizedLaw(GaussianLaw law, Function<GaussianLaw, FiniteSampler> samplers)
    implements FiniteLaw {

  @Override
  public String kind() {
    return law.kind();
  }

  @Override
  public FiniteSampler sampler() {
    return samplers.apply(law);
  }

  @Override
  public Space states() {
    return law.states();
  }

  @Override
  public Space actions() {
    return law.actions();
  }

  @Override
  public int steps() {
    return law.steps();
  }

  @Override
  public void write(Encoder out) throws IOException {
    law.write(out);
  }
}
