package dev.formiga.control.model;

import java.util.random.RandomGenerator;

/**
 * How a robot moves between the cells of a map, apart from its other variables. A <i>pose</i> is a
 * free cell, with a heading if the robot has one. A <i>move</i> is numbered as the action that asks
 * for it.
 *
 * <p>A state's index is pose·{@link #statesPerPose} plus the index of the other variables. Their
 * next values depend on the state and on the chosen action, but not on the move that is made. So a
 * next state that was drawn from the kernel stays valid when its pose is replaced.
 */
public interface MapMoves {
  /** The number of poses. */
  int poses();

  /** The number of poses in each cell. A pose divided by this is its cell's index. */
  int posesPerCell();

  /** The number of states at each pose. A state's index divided by this is its pose. */
  int statesPerPose();

  /** The pose that a move leads to. A blocked move leads to the pose that it starts from. */
  int target(int pose, int move);

  /** The probability that a move is made when an action is chosen. */
  double probability(int chosen, int made);

  /** Draws the move that is made when an action is chosen. */
  default int drawMove(int chosen, RandomGenerator random) {
    return moveAt(chosen, random.nextDouble());
  }

  /** The move that is made when an action is chosen, given a uniform draw from 0 to 1. */
  default int moveAt(int chosen, double uniform) {
    double left = uniform - probability(chosen, chosen);
    int made = chosen;
    for (int move = 0; left >= 0 && move < moves(); move++) {
      if (move == chosen || probability(chosen, move) == 0) continue;
      left -= probability(chosen, move);
      made = move;
    }
    return made;
  }

  /** The number of moves, which is the number of actions. */
  int moves();
}
