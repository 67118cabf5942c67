package dev.formiga.control.model;

import dev.formiga.control.internal.numerics.LogSum;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.FiniteSampler;
import java.util.BitSet;
import java.util.function.IntUnaryOperator;

/**
 * The moves that run into a wall, and so act as {@code stay}. No law commands one: the weight that
 * it would have goes to {@code stay}. A set of moves is an int with one bit for each action.
 */
public final class BlockedMoves {
  /** For a plant that blocks no move. */
  public static final BlockedMoves NONE = new BlockedMoves(state -> 0);

  /** The action that stays, on every plant that blocks moves. */
  public static final int STAY = 0;

  private final IntUnaryOperator movesAtState;

  public BlockedMoves(IntUnaryOperator movesAtState) {
    this.movesAtState = movesAtState;
  }

  /** Whether the plant is of a kind that blocks moves. */
  public boolean exist() {
    return !equals(NONE);
  }

  /** The set of moves that are blocked at a state. */
  public int at(int state) {
    return movesAtState.applyAsInt(state);
  }

  /** Whether an action is in a set of moves. */
  public static boolean contains(int moves, int action) {
    return action < Integer.SIZE && (moves >>> action & 1) != 0;
  }

  /**
   * Takes a set of moves out of a distribution that is given as log probabilities. Their
   * probability goes to {@code stay} if that is allowed, and is otherwise shared among the
   * remaining actions in proportion.
   *
   * @return false, with −∞ everywhere, if no action remains
   */
  public static boolean remove(int moves, boolean mayStay, double[] logs) {
    double remaining = Double.NEGATIVE_INFINITY;
    for (int u = 0; u < logs.length; u++) {
      if (!contains(moves, u)) continue;
      if (mayStay) logs[STAY] = LogSum.of(logs[STAY], logs[u]);
      logs[u] = Double.NEGATIVE_INFINITY;
    }
    for (double log : logs) remaining = LogSum.of(remaining, log);
    if (remaining == Double.NEGATIVE_INFINITY) return false;
    for (int u = 0; !mayStay && u < logs.length; u++) logs[u] -= remaining;
    return true;
  }

  /** Takes the moves that are blocked at a state out of an ideal's log probabilities there. */
  public void removeFromIdeal(int state, double[] logs) {
    int moves = at(state);
    if (moves != 0) remove(moves, logs[STAY] > Double.NEGATIVE_INFINITY, logs);
  }

  /**
   * The states at which a law's last step commands a blocked move. A law does that only if it was
   * designed for another map, or by release 0.1.0.
   */
  public BitSet statesCommandedBy(FiniteLaw law) {
    BitSet states = new BitSet();
    if (!exist()) return states;
    FiniteSampler sampler = law.sampler();
    double[] point = new double[law.states().dimension()];
    double[] probabilities = new double[law.actions().size()];
    for (int x = 0; x < law.states().size(); x++) {
      int moves = at(x);
      if (moves == 0) continue;
      law.states().point(x, point, 0);
      if (!sampler.probabilities(law.steps() - 1, point, probabilities)) continue;
      for (int u = 0; u < probabilities.length; u++) {
        if (probabilities[u] > 0 && contains(moves, u)) states.set(x);
      }
    }
    return states;
  }
}
