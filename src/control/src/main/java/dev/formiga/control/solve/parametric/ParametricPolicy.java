package dev.formiga.control.solve.parametric;

import dev.formiga.runtime.law.BaseMeasure;
import dev.formiga.runtime.law.Law;
import java.util.List;

/** Laws c_θ(u|x) over a finite plant's actions, whose few parameters serve all states. */
interface ParametricPolicy {
  /** A θ whose law is spread over the actions. */
  double[] start();

  /** The least value of a parameter. */
  default double lowerBound(int parameter) {
    return Double.NEGATIVE_INFINITY;
  }

  /** The law at θ, for one thread. */
  StateLaw at(double[] theta);

  /** The law that agents run, from each step's θ. */
  Law law(List<double[]> thetas, BaseMeasure base);

  /**
   * The factor on an action's term in the Fisher metric. The cost curves by 1 + excess there, where
   * excess = ln(c/c̃) − D is 0 for an exact fit. The floor keeps the metric positive.
   */
  static double curvatureFactor(double excess) {
    return Math.max(0.3, 1 + excess);
  }

  /** One law of the family, a state at a time. */
  interface StateLaw {
    /** Writes c(·|state), and its logarithm wherever it is above 0. Some action must be allowed. */
    void law(int state, double[] logBase, double[] law, double[] logs);

    /**
     * At the state of the last {@link #law}, with the score s = ∂ln c/∂θ, adds weight·E_c[s·excess]
     * to the gradient and weight·E_c[s·sᵀ·stiffness] to the metric's lower triangle.
     */
    void add(double weight, double[] law, double[] excess, CostGradient derivatives);
  }
}
