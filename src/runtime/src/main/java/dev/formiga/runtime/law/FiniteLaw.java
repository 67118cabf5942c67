package dev.formiga.runtime.law;

import java.nio.IntBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A law over finitely many actions. */
public sealed interface FiniteLaw extends Law permits TableLaw, ExponentialLaw, DiscretizedLaw {
  @Override
  FiniteSampler sampler();

  /** A step's probabilities as [u][x], with zeros at a state that has no allowed action. */
  default double[][] table(int step) {
    double[][] table = new double[actions().size()][states().size()];
    FiniteSampler sampler = sampler();
    double[] point = new double[states().dimension()];
    double[] row = new double[table.length];
    for (int x = 0; x < states().size(); x++) {
      states().point(x, point, 0);
      if (!sampler.probabilities(step, point, row)) continue;
      for (int u = 0; u < row.length; u++) table[u][x] = row[u];
    }
    return table;
  }

  /**
   * A step's rows of {@link FixedPointCdf}, rounded as the law's sampler rounds them. There is one
   * for each state, or a single one if the law does not depend on the state.
   */
  default IntBuffer totals(int step) {
    int width = FixedPointCdf.width(actions().size());
    int[] totals = new int[states().size() * width];
    double[] row = new double[actions().size()];
    FiniteSampler sampler = sampler();
    for (int x = 0; x < states().size(); x++) {
      if (sampler.probabilities(step, states().point(x), row)) {
        FixedPointCdf.fill(row, row.length, totals, x * width, width);
      } else {
        totals[x * width] = FixedPointCdf.NO_ACTION;
      }
    }
    return IntBuffer.wrap(totals);
  }

  /** A number that two steps share only if their probabilities are the same. */
  default int blockOf(int step) {
    return step;
  }

  @Override
  default double @Nullable [] meanAction(int step, double[] state) {
    double[] row = new double[actions().size()];
    return sampler().probabilities(step, state, row) ? actions().mean(row) : null;
  }

  @Override
  default Optional<FiniteLaw> finite() {
    return Optional.of(this);
  }

  @Override
  default <R, E extends Exception> R accept(Visitor<R, E> visitor) throws E {
    return visitor.finite(this);
  }
}
