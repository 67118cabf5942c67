package dev.formiga.control.solve.traffic;

import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/**
 * How a robot's own variables, such as its load, change in a step. That depends on its state and
 * its chosen action, and not on whether it is blocked. Threads may share one.
 */
final class OwnVariables {
  private final int actions;

  /** The outcomes of pair x·actions + u are those from its start up to the next pair's. */
  private final int[] start;

  private int[] outcomes;
  private double[] probabilities;

  OwnVariables(Kernel kernel, int statesPerPose) {
    actions = kernel.actions();
    start = new int[kernel.states() * actions + 1];
    outcomes = new int[start.length];
    probabilities = new double[start.length];
    Row moves = new Row();
    Row own = new Row();
    for (int pair = 0; pair + 1 < start.length; pair++) {
      kernel.row(pair / actions, pair % actions, moves);
      own.clear();
      for (int i = 0; i < moves.size(); i++)
        own.add(moves.index(i) % statesPerPose, moves.value(i));
      own.merge();
      append(pair, own);
    }
  }

  private void append(int pair, Row row) {
    int end = start[pair] + row.size();
    if (end > outcomes.length) {
      outcomes = Arrays.copyOf(outcomes, 2 * end);
      probabilities = Arrays.copyOf(probabilities, 2 * end);
    }
    System.arraycopy(row.indices(), 0, outcomes, start[pair], row.size());
    System.arraycopy(row.values(), 0, probabilities, start[pair], row.size());
    start[pair + 1] = end;
  }

  /** Draws the index of the variables' next values. */
  int draw(int state, int action, RandomGenerator random) {
    int pair = state * actions + action;
    int at = start[pair];
    int last = start[pair + 1] - 1;
    if (at == last) return outcomes[at];
    for (double left = random.nextDouble(); at < last && left >= probabilities[at]; at++)
      left -= probabilities[at];
    return outcomes[at];
  }
}
