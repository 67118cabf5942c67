package dev.formiga.control.model.plants.equations;

import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.runtime.space.ProductSpace;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A plant whose variables each take a normal step. The design model clamps that normal to the grid
 * and splits it linearly between neighbouring points.
 *
 * @param next the law of each state variable's next value, in the variables' order
 */
public record EquationsPlant(
    ProductSpace states,
    ProductSpace actions,
    Map<String, Double> constants,
    List<NormalFormula> next)
    implements FinitePlant {

  @Override
  public boolean changesWithTime() {
    return next.stream().anyMatch(normal -> normal.uses("t"));
  }

  @Override
  public Kernel kernel(int t) {
    return kernel(t, IntStream.range(0, actions.size()).mapToObj(actions::point).toList());
  }

  /**
   * The design model under other points of the action variables, such as a swarm's mean actions.
   */
  public Kernel kernel(int t, List<double[]> actionPoints) {
    Factor[] factors = new Factor[next.size()];
    for (int i = 0; i < factors.length; i++) factors[i] = new Factor(this, i, t, actionPoints);
    return new FactoredKernel(states.size(), actionPoints.size(), factors);
  }

  @Override
  public double kernelBytes(double actionCount, int steps, boolean exact) {
    return KernelSize.bytes(this, actionCount, steps, exact);
  }

  /** The design model's next states from one state, under any point of the action variables. */
  public void row(int t, int state, double[] action, Row row) {
    List<String> slots = slots();
    double[] at = new double[slots.size()];
    states.point(state, at, 0);
    System.arraycopy(action, 0, at, states.dimension(), action.length);
    at[at.length - 1] = t;
    Bands[] bands = new Bands[next.size()];
    for (int d = 0; d < bands.length; d++) {
      NormalFormula law = next.get(d);
      double[] mean = {law.mean().bind(slots, constants).evaluate(at)};
      double[] std = {law.std().bind(slots, constants).evaluate(at)};
      law.check(mean[0], std[0], slots, at);
      bands[d] = new Bands(law.mean().node().place(), states.axes().get(d), mean, std);
    }
    FactoredKernel.expand(bands, new int[bands.length], row);
  }
}
