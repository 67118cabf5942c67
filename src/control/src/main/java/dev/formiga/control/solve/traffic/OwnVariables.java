package dev.formiga.control.solve.traffic;

import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import java.util.random.RandomGenerator;

/**
 * How a robot's own variables, such as its load, change in a step. That depends on its state and
 * its chosen action, and not on whether it is blocked. Threads may share one.
 */
final class OwnVariables {
  private final int actions;

  /** The outcomes of pair x·actions + u are those from its start up to the next pair's. */
  private final int[] start;

  private final Row outcomes = new Row();

  OwnVariables(Kernel kernel, int statesPerPose) {
    actions = kernel.actions();
    start = new int[kernel.states() * actions + 1];
    Row moves = new Row();
    Row own = new Row();
    for (int pair = 0; pair + 1 < start.length; pair++) {
      kernel.row(pair / actions, pair % actions, moves);
      own.clear();
      for (int i = 0; i < moves.size(); i++)
        own.add(moves.index(i) % statesPerPose, moves.value(i));
      own.merge();
      for (int i = 0; i < own.size(); i++) outcomes.add(own.index(i), own.value(i));
      start[pair + 1] = outcomes.size();
    }
  }

  /** Draws the index of the variables' next values. */
  int draw(int state, int action, RandomGenerator random) {
    int pair = state * actions + action;
    int at = start[pair];
    int last = start[pair + 1] - 1;
    if (at == last) return outcomes.index(at);
    for (double left = random.nextDouble(); at < last && left >= outcomes.value(at); at++)
      left -= outcomes.value(at);
    return outcomes.index(at);
  }
}
