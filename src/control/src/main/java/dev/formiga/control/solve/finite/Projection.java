package dev.formiga.control.solve.finite;

import java.util.Optional;

/** Finds, state by state, the law in a family that is nearest to the tilted ideal c̃. */
public interface Projection {
  /** The family of all laws, in which the nearest is c̃ normalised. */
  Projection FREE =
      new Projection() {
        @Override
        public void project(StateBlock block) {
          Softmax.normalize(block);
        }

        @Override
        public double project(int state, double[] logTilted, double[] law) {
          return Softmax.normalize(logTilted, law);
        }
      };

  /**
   * Replaces the block's ln c̃ with argmin D(c ‖ c̃), and records that minimum. Threads share it.
   */
  void project(StateBlock block);

  /** Writes the law that is nearest to ln c̃ at one state, and returns its divergence. */
  default double project(int state, double[] logTilted, double[] law) {
    StateBlock block = new StateBlock(law.length, 1);
    block.cover(state, state + 1);
    for (int u = 0; u < law.length; u++) block.law[u][0] = logTilted[u];
    project(block);
    for (int u = 0; u < law.length; u++) law[u] = block.law[u][0];
    return block.least[0];
  }

  /** How the nearest laws answer a small change of ln c̃. Tables are laid out as [u][x]. */
  interface Derivative {
    /**
     * Replaces a change of ln c̃ with the change of ln c that it causes, times each state's weight.
     *
     * @param mean the change's mean under c at each state
     */
    void apply(double[][] change, double[] mean, double[] weights);
  }

  /** The derivative at some laws that this projection has given. It serves until they change. */
  default Derivative derivative(double[][] law) {
    return (change, mean, weights) -> {
      for (double[] row : change) {
        for (int x = 0; x < row.length; x++) row[x] = (row[x] - mean[x]) * weights[x];
      }
    };
  }

  /**
   * For a plant with two actions, the least and the greatest probability of the second that the
   * family allows at a state. The least is above the greatest if it allows no law there.
   */
  default double[] secondActionRange(int state) {
    return new double[] {0, 1};
  }

  /**
   * The least and then the greatest probability of each action at a state, if every law within them
   * is of the family.
   */
  default Optional<double[]> bounds(int state) {
    return Optional.empty();
  }
}
