package dev.formiga.control.model.plants.markov;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.OperatingConditions;
import dev.formiga.control.model.finite.FiniteDynamics;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A controlled Markov chain with listed transitions.
 *
 * @param scope what the names in the scenario's expressions mean
 * @param blockedMoves the pairs whose transitions are not known, and which no law may use
 * @param warnings what is doubtful about transitions that were estimated
 */
@SuppressWarnings("exports") // Only Formiga's own modules read a scope.
public record MarkovPlant(
    NamedSpace states,
    Space actions,
    Kernel transitions,
    Scope scope,
    BlockedMoves blockedMoves,
    List<String> warnings)
    implements FinitePlant {
  /** Rows with more entries than this are faster to search than to scan. */
  private static final int LONG_ROW = 32;

  /** Checks that the kernel has the plant's numbers of states and actions. */
  public MarkovPlant {
    if (transitions.states() != states.size() || transitions.actions() != actions.size())
      throw Location.inCode("plant")
          .error(
              "the kernel has "
                  + transitions.states()
                  + " states and "
                  + transitions.actions()
                  + " actions",
              "Give one for " + states.size() + " states and " + actions.size() + " actions");
  }

  /** A chain with no signals. */
  public MarkovPlant(NamedSpace states, Space actions, Kernel transitions) {
    this(
        states,
        actions,
        transitions,
        Scope.of(states, actions, Map.of()),
        BlockedMoves.NONE,
        List.of());
  }

  /** This chain, in which no law may use some pairs. The bit of a pair is action·states + state. */
  public MarkovPlant withUnknownPairs(BitSet pairs) {
    return new MarkovPlant(
        states, actions, transitions, scope, blocking(pairs, states.size()), warnings);
  }

  static BlockedMoves blocking(BitSet pairs, int states) {
    if (pairs.isEmpty()) return BlockedMoves.NONE;
    BitSet[] actions = new BitSet[states];
    Arrays.setAll(actions, x -> new BitSet());
    pairs.stream().forEach(pair -> actions[pair % states].set(pair / states));
    Map<BitSet, BlockedMoves.AtState> alike = new HashMap<>();
    List<BlockedMoves.AtState> byState =
        Arrays.stream(actions)
            .map(
                moves ->
                    alike.computeIfAbsent(
                        moves, key -> new BlockedMoves.AtState(key, BlockedMoves.Weight.DROPPED)))
            .toList();
    return new BlockedMoves(byState::get);
  }

  @Override
  public MarkovPlant withScope(Scope other) {
    return new MarkovPlant(states, actions, transitions, other, blockedMoves, warnings);
  }

  @Override
  public Kernel kernel(int t) {
    return transitions;
  }

  @Override
  public Dynamics dynamics(OperatingConditions conditions) {
    return transitions.rowSize() > LONG_ROW
        ? new FiniteDynamics(states, actions, CachedRowSampler.sharingCache(transitions))
        : FinitePlant.super.dynamics(conditions);
  }

  @Override
  public String type() {
    return "markov";
  }
}
