package dev.formiga.control.model.plants.markov;

import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.kernel.SparseKernel;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Counts a chain's observed moves, and estimates its transitions as their shares. */
public final class TransitionCounts {
  /** A pair that was seen fewer times than this is named as doubtful. */
  private static final int FEW = 5;

  private static final int MAX_NAMED = 20;

  private final NamedSpace states;
  private final Space actions;

  /** The count of each move, by pair·states + next. A pair is action·states + state. */
  private final Map<Long, Long> counts = new HashMap<>();

  /** Starts with no move. */
  public TransitionCounts(NamedSpace states, Space actions) {
    this.states = states;
    this.actions = actions;
  }

  /** Counts one move. Each argument is a position in its space. */
  public void add(int state, int action, int next) {
    int size = states.size();
    long pair =
        (long) Objects.checkIndex(action, actions.size()) * size + Objects.checkIndex(state, size);
    counts.merge(pair * size + Objects.checkIndex(next, size), 1L, Long::sum);
  }

  /** Whether no move has been counted. */
  public boolean isEmpty() {
    return counts.isEmpty();
  }

  /**
   * The plant under which the moves are likeliest. A pair of a state and an action that was never
   * seen is not allowed, and the plant's {@linkplain MarkovPlant#warnings warnings} name it.
   */
  public MarkovPlant toPlant() {
    int size = states.size();
    int pairs = Math.multiplyExact(size, actions.size());
    long[] moves = counts.keySet().stream().mapToLong(move -> move).sorted().toArray();
    BitSet unseen = new BitSet();
    unseen.set(0, pairs);
    for (long move : moves) unseen.clear((int) (move / size));
    BitSet rare = new BitSet();
    int[] start = new int[pairs + 1];
    int[] next = new int[moves.length + unseen.cardinality()];
    double[] probability = new double[next.length];
    for (int pair = 0, m = 0, k = 0; pair < pairs; pair++) {
      double total = 0;
      for (; m < moves.length && moves[m] / size == pair; m++, k++) {
        next[k] = (int) (moves[m] % size);
        probability[k] = Objects.requireNonNull(counts.get(moves[m])).doubleValue();
        total += probability[k];
      }
      for (int entry = start[pair]; entry < k; entry++) probability[entry] /= total;
      if (total == 0) {
        next[k] = pair % size;
        probability[k++] = 1;
      } else if (total < FEW) {
        rare.set(pair);
      }
      start[pair + 1] = k;
    }
    return new MarkovPlant(
        states,
        actions,
        new SparseKernel(size, actions.size(), start, next, probability),
        Scope.of(states, actions, Map.of()),
        MarkovPlant.blocking(unseen, size),
        warnings(unseen, rare));
  }

  private List<String> warnings(BitSet unseen, BitSet rare) {
    int size = states.size();
    BitSet neverLeft = unseen.get(0, size);
    for (int u = 1; u < actions.size(); u++) neverLeft.and(unseen.get(u * size, (u + 1) * size));
    boolean acts = actions.dimension() > 0;
    List<String> warnings = new ArrayList<>();
    if (acts && !unseen.isEmpty())
      warnings.add(
          "the log never shows "
              + Numbers.count(unseen.cardinality(), "pair")
              + " of a state and an action, which no law may use: "
              + list(unseen, this::describe));
    if (!neverLeft.isEmpty())
      warnings.add(
          "the log has no move from "
              + Numbers.count(neverLeft.cardinality(), "state")
              + (acts
                  ? ", so no action is allowed there, and a law avoids whatever may lead there: "
                  : ", so the plant is taken to stay there: ")
              + list(neverLeft, x -> Names.quote(states.name(x))));
    if (!rare.isEmpty())
      warnings.add(
          "the log has fewer than "
              + FEW
              + " moves for "
              + Numbers.count(rare.cardinality(), "row")
              + " of the transitions, which may be far off: "
              + list(rare, this::describe));
    return List.copyOf(warnings);
  }

  private String describe(int pair) {
    String state = Names.quote(states.name(pair % states.size()));
    return actions.dimension() == 0
        ? state
        : Names.quote(actions.name(pair / states.size())) + " in " + state;
  }

  private static String list(BitSet members, IntFunction<String> name) {
    return members.stream().limit(MAX_NAMED).mapToObj(name).collect(Collectors.joining(", "))
        + (members.cardinality() > MAX_NAMED ? ", and more." : ".");
  }
}
