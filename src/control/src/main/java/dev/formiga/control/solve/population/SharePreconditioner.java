package dev.formiga.control.solve.population;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.population.Linearization;
import java.util.List;

/**
 * A preconditioner for the prices of shares of states. It is the Newton matrix's diagonal as it
 * would be if every agent that arrives in a group had chosen it freely.
 */
final class SharePreconditioner implements NewtonSystem.Preconditioner {
  private final int term;
  private final double[][] inverse;

  SharePreconditioner(
      List<BestResponse> classes,
      List<ClassCurvature> curvatures,
      int term,
      Linearization[][] rows) {
    this.term = term;
    inverse = new double[rows.length][];
    for (int s = 0; s < rows.length; s++) {
      double[] diagonal = rows[s][term].diagonal.clone();
      for (int c = 0; diagonal.length > 0 && c < classes.size(); c++) {
        ClassFlow flow = classes.get(c).flow;
        double[] inflow = new double[flow.model.states];
        flow.advance(s, curvatures.get(c).weights[s], inflow);
        double weight = flow.model.share / classes.get(c).effort();
        flow.moves.get(s).statistics().get(term).observe(weight, flow.mass, inflow, diagonal);
      }
      for (int i = 0; i < diagonal.length; i++) diagonal[i] = 1 / diagonal[i];
      inverse[s] = diagonal;
    }
  }

  @Override
  public void solve(double[][][] residual, double[][][] out) {
    for (int s = 0; s < inverse.length; s++)
      Vectors.multiply(residual[s][term], inverse[s], out[s][term]);
  }
}
