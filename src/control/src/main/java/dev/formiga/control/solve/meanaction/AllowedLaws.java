package dev.formiga.control.solve.meanaction;

import dev.formiga.runtime.law.LogWeights;

/** The laws that a family allows at one state. */
public interface AllowedLaws {
  /** Every law. */
  AllowedLaws ALL =
      new AllowedLaws() {
        @Override
        public double[] secondActionRange() {
          return new double[] {0, 1};
        }

        @Override
        public double project(double[] logWeights, double[] law) {
          return -LogWeights.normalize(logWeights, law);
        }
      };

  /**
   * With two actions, the least and the greatest probability of the second. The least is above the
   * greatest if no law is allowed.
   */
  double[] secondActionRange();

  /**
   * Writes the allowed law that has the least divergence from some weights, and returns that
   * divergence, which may be +∞.
   */
  double project(double[] logWeights, double[] law);
}
