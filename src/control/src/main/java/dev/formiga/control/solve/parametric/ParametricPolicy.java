package dev.formiga.control.solve.parametric;

import dev.formiga.control.model.Family;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.law.BaseMeasure;
import dev.formiga.runtime.law.FeatureSignals;
import dev.formiga.runtime.law.Law;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Laws c_θ(u|x) over a finite plant's actions, whose few parameters serve all states. */
interface ParametricPolicy {
  /** The laws of a family. */
  static ParametricPolicy of(FiniteMdp mdp, Family.Featured family) {
    return family instanceof Family.Gaussian
        ? new GaussianPolicy(mdp, family.features())
        : new ExponentialPolicy(mdp, family.features());
  }

  /** The values of its features. */
  FeatureTable table();

  /** A θ whose law is spread over the actions. */
  double[] start();

  /** The same, for a family that has several such laws: it takes the one of least cost. */
  default double[] start(ToDoubleFunction<double[]> cost) {
    return start();
  }

  /** The least value of a parameter. */
  default double lowerBound(int parameter) {
    return Double.NEGATIVE_INFINITY;
  }

  /** A value of a parameter beyond which its laws would be computed with too few digits. */
  default double upperBound(int parameter) {
    return Double.POSITIVE_INFINITY;
  }

  /** Scratch space for one thread, for blocks of up to {@code capacity} states. */
  Evaluator evaluator(int capacity);

  /** The law that agents run, from each step's θ. */
  Law law(List<double[]> thetas, FeatureSignals signals, BaseMeasure base);

  /** The same, for a law that has just the steps of the model. */
  default Law law(List<double[]> thetas, BaseMeasure base) {
    return law(thetas, table().signals(), base);
  }

  /**
   * The factor on an action's term in the Fisher metric. The cost curves by 1 + excess there, where
   * excess = ln(c/c̃) − D is 0 for an exact fit. The floor keeps the metric positive.
   */
  static double curvatureFactor(double excess) {
    return Math.max(0.3, 1 + excess);
  }

  /** Evaluates the family's laws, a block of states at a time. */
  interface Evaluator {
    /** Writes c_θ into a block that holds ln C. With {@code withLogs}, it also writes ln c_θ. */
    void law(double[] theta, LawBlock block, boolean withLogs);

    /**
     * For a block that holds c_θ and its excess, with the score s = ∂ln c/∂θ, adds each state's
     * weight·E_c[s·excess] to the gradient and weight·E_c[s·sᵀ·f] to the metric's lower triangle.
     * Here f is the {@link #curvatureFactor}.
     */
    void add(LawBlock block, CostGradient derivatives);

    /**
     * After {@link #add}, adds each state's curvature·g·gᵀ to the metric, where g is the gradient
     * in θ of the mean of one action variable.
     */
    void addMeanCurvature(
        int variable, LawBlock block, double[] curvatures, CostGradient derivatives);
  }
}
