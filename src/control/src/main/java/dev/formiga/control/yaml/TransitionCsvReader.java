package dev.formiga.control.yaml;

import dev.formiga.control.internal.files.Table;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.RowSums;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.SparseKernel;
import dev.formiga.runtime.space.NamedSpace;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Reads a CSV of {@code state,action,next,probability} into a kernel that stays sparse. */
final class TransitionCsvReader {
  private static final List<String> COLUMNS = List.of("state", "action", "next", "probability");

  /** A move takes 16 bytes as it is read, and 12 more in the kernel. */
  private static final double BYTES_PER_MOVE = 28;

  private final NamedSpace states;
  private final NamedSpace actions;
  private final TransitionsReader parent;

  /** The number of moves that all the parts have room for. */
  private final AtomicLong room = new AtomicLong();

  /** By column: the positions of its names in lower case, once a cell has needed them. */
  private final Map<Integer, Map<String, Integer>> anyCase = new ConcurrentHashMap<>();

  TransitionCsvReader(NamedSpace states, NamedSpace actions, TransitionsReader parent) {
    this.states = states;
    this.actions = actions;
    this.parent = parent;
  }

  /** The moves in one part of the file that have a probability above 0. */
  private final class Moves implements Consumer<Table.TableRow> {
    int[] pairs = new int[0];
    int[] nexts = new int[0];
    double[] probabilities = new double[0];
    int size;

    /** A second pass over the file makes new parts, which start the count of room again. */
    Moves() {
      room.set(0);
    }

    @Override
    public void accept(Table.TableRow row) {
      double probability = row.number(3);
      if (probability < 0)
        throw row.error(
            "the probability " + row.text(3) + " is negative", "Give a number from 0 to 1");
      if (size == pairs.length) {
        int capacity = Math.max(1024, 2 * size);
        Memory.require(row.place(), BYTES_PER_MOVE * room.addAndGet(capacity - size), "this table");
        pairs = Arrays.copyOf(pairs, capacity);
        nexts = Arrays.copyOf(nexts, capacity);
        probabilities = Arrays.copyOf(probabilities, capacity);
      }
      pairs[size] = pair(row);
      nexts[size] = index(row, 2, states);
      probabilities[size] = probability;
      if (probability > 0) size++;
    }
  }

  Kernel read(Path file) {
    Memory.require(file.toString(), 8.0 * states.size() * actions.size(), "this table");
    Table table = Table.open(file, COLUMNS);
    List<Moves> parts = table.forEachInParts(Moves::new);
    int[] start = new int[states.size() * actions.size() + 1];
    for (Moves moves : parts) {
      for (int i = 0; i < moves.size; i++) start[moves.pairs[i] + 1]++;
    }
    for (int pair = 1; pair < start.length; pair++) start[pair] += start[pair - 1];
    int[] free = start.clone();
    int[] next = new int[start[start.length - 1]];
    double[] probability = new double[next.length];
    for (Moves moves : parts) {
      for (int i = 0; i < moves.size; i++) {
        int at = free[moves.pairs[i]]++;
        next[at] = moves.nexts[i];
        probability[at] = moves.probabilities[i];
      }
    }
    int[] lastPairTo = new int[states.size()];
    Arrays.fill(lastPairTo, -1);
    for (int pair = 0; pair < start.length - 1; pair++) {
      double sum = 0;
      for (int k = start[pair]; k < start[pair + 1]; k++) {
        if (lastPairTo[next[k]] == pair) refuseRepeat(table, pair, next[k]);
        lastPairTo[next[k]] = pair;
        sum += probability[k];
      }
      if (!RowSums.isOne(sum)) throw badSum(file, parts, pair, sum);
      for (int k = start[pair]; k < start[pair + 1]; k++) probability[k] /= sum;
    }
    return new SparseKernel(states.size(), actions.size(), start, next, probability);
  }

  private int pair(Table.TableRow row) {
    return index(row, 0, states) + index(row, 1, actions) * states.size();
  }

  private int index(Table.TableRow row, int column, NamedSpace space) {
    String name = row.text(column);
    int index = space.indexOf(name);
    if (index < 0)
      index =
          anyCase
              .computeIfAbsent(column, unused -> byLowerCase(space))
              .getOrDefault(name.toLowerCase(Locale.ROOT), -1);
    if (index >= 0) return index;
    throw row.error(
        "unknown "
            + space.variables().get(0)
            + " "
            + Names.quote(name)
            + " in column "
            + COLUMNS.get(column),
        Names.suggest(name, space.names()));
  }

  /** Maps each name in lower case to its index, with −1 where two differ only in case. */
  private static Map<String, Integer> byLowerCase(NamedSpace space) {
    Map<String, Integer> indices = new HashMap<>();
    for (int i = 0; i < space.size(); i++)
      indices.merge(space.name(i).toLowerCase(Locale.ROOT), i, (a, b) -> -1);
    return indices;
  }

  private void refuseRepeat(Table table, int pair, int next) {
    int[] seen = {0};
    table.forEach(
        row -> {
          if (pair(row) != pair || index(row, 2, states) != next || ++seen[0] < 2) return;
          throw row.error(
              "the move from "
                  + parent.describePair(pair % states.size(), pair / states.size())
                  + " to "
                  + Names.quote(states.name(next))
                  + " is listed twice",
              "Keep one row for it");
        });
  }

  private InputException badSum(Path file, List<Moves> parts, int pair, double sum) {
    int action = pair / states.size();
    String described = parent.describePair(pair % states.size(), action);
    if (sum == 0)
      return new InputException(
          file.toString(),
          "no row gives a move from " + described,
          "Add one. If the action changes nothing there, give that state as next, with probability 1");
    double[] arriving = new double[states.size()];
    for (Moves moves : parts) {
      for (int i = 0; i < moves.size; i++) {
        if (moves.pairs[i] / states.size() == action)
          arriving[moves.nexts[i]] += moves.probabilities[i];
      }
    }
    return RowSums.refusal(
        file.toString(), "the row of " + described, sum, arriving, TransitionsReader.ROW);
  }
}
