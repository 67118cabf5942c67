package dev.formiga.control.model;

import dev.formiga.control.internal.numerics.LogSum;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.FiniteSampler;
import java.util.BitSet;
import java.util.function.IntFunction;

/**
 * The moves that an agent cannot make, such as one into a wall or along a road that is not there. A
 * pair that a log of transitions never showed counts as one too. Each leaves the agent where it is,
 * and no law commands one.
 */
public final class BlockedMoves {
  /** For a plant that blocks no move. */
  public static final BlockedMoves NONE = new BlockedMoves(state -> AtState.FREE);

  /** The action that stays, on every plant that gives it the weight of blocked moves. */
  public static final int STAY = 0;

  private final IntFunction<AtState> atState;

  /** What becomes of the weight that a distribution of actions gives to blocked moves. */
  public enum Weight {
    /** It goes to {@code stay} where that is allowed, and is otherwise dropped. */
    TO_STAY,
    /** It is dropped, so that the other actions share it in proportion. */
    DROPPED,
    /** The agent has no choice: {@code stay} is certain, even if it was given no weight. */
    FORCED_STAY
  }

  /** The moves that are blocked at one state. States that are alike should share an instance. */
  public static final class AtState {
    /** No move is blocked. */
    public static final AtState FREE = new AtState(new BitSet(), Weight.TO_STAY);

    private final BitSet moves;
    private final Weight weight;

    /** The blocked moves have one bit for each action. */
    public AtState(BitSet moves, Weight weight) {
      this.moves = (BitSet) moves.clone();
      this.weight = weight;
    }

    /** Whether no move is blocked. */
    public boolean isEmpty() {
      return moves.isEmpty();
    }

    /** Whether an action is blocked. */
    public boolean contains(int action) {
      return moves.get(action);
    }

    /**
     * Takes these moves out of a distribution that is given as log probabilities.
     *
     * @param mayStay whether the ideal allows {@code stay}
     * @return false, with −∞ everywhere, if no action remains
     */
    public boolean remove(boolean mayStay, double[] logs) {
      boolean toStay = mayStay && weight == Weight.TO_STAY;
      for (int u = moves.nextSetBit(0); u >= 0; u = moves.nextSetBit(u + 1)) {
        if (toStay) logs[STAY] = LogSum.of(logs[STAY], logs[u]);
        logs[u] = Double.NEGATIVE_INFINITY;
      }
      if (weight == Weight.FORCED_STAY) logs[STAY] = 0;
      double remaining = Double.NEGATIVE_INFINITY;
      for (double log : logs) {
        if (log > Double.NEGATIVE_INFINITY) remaining = LogSum.of(remaining, log);
      }
      if (remaining == Double.NEGATIVE_INFINITY) return false;
      for (int u = 0; !toStay && u < logs.length; u++) logs[u] -= remaining;
      return true;
    }
  }

  /** The moves that a function gives for each state. */
  public BlockedMoves(IntFunction<AtState> atState) {
    this.atState = atState;
  }

  /** Whether the plant is of a kind that blocks moves. */
  public boolean exist() {
    return !equals(NONE);
  }

  /** The moves that are blocked at a state. */
  public AtState at(int state) {
    return atState.apply(state);
  }

  /** Takes the moves that are blocked at a state out of an ideal's log probabilities there. */
  public void removeFromIdeal(int state, double[] logs) {
    AtState moves = at(state);
    if (!moves.isEmpty()) moves.remove(logs[STAY] > Double.NEGATIVE_INFINITY, logs);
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
      AtState moves = at(x);
      if (moves.isEmpty()) continue;
      law.states().point(x, point, 0);
      if (!sampler.probabilities(law.steps() - 1, point, probabilities)) continue;
      for (int u = 0; u < probabilities.length; u++) {
        if (probabilities[u] > 0 && moves.contains(u)) states.set(x);
      }
    }
    return states;
  }
}
