package dev.formiga.control.solve.parametric;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.IndependentCoupling;
import dev.formiga.control.solve.finite.LawSink;

/** ln c̃ = ln C − q/w for an agent that has a plant of its own. */
final class IndependentTiltedIdeal implements TiltedIdeal, TiltedIdeal.Source {
  private final FiniteMdp mdp;
  private final double[][] logTilted;
  private final double[] unusedValues;

  /** A recursion whose projection only copies ln c̃. */
  private final IndependentCoupling recursion;

  IndependentTiltedIdeal(FiniteMdp mdp) {
    this.mdp = mdp;
    logTilted = new double[mdp.actions()][mdp.states()];
    unusedValues = new double[mdp.states()];
    recursion = new IndependentCoupling(mdp, LawSink.into(logTilted)::accept);
  }

  @Override
  public TiltedIdeal at(int t, double[] next) {
    recursion.backup(t, next, unusedValues, LawSink.NONE);
    return this;
  }

  @Override
  public void compare(LawBlock block, boolean withDerivatives) {
    block.compareWith(logTilted, block.states.first());
  }

  /** If no next state is forbidden, the kernel is not needed. */
  @Override
  public double[][] unsafeActions(int t, double[] infeasible) {
    if (Vectors.isFinite(infeasible) && Vectors.isFinite(mdp.stateCost(t))) {
      for (int u = 0; u < logTilted.length; u++)
        Vectors.combine(mdp.logIdealAction(t)[u], -1, mdp.pairCost(t)[u], logTilted[u]);
    } else {
      at(t, infeasible);
    }
    return logTilted;
  }
}
