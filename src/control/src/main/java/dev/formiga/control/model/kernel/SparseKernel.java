package dev.formiga.control.model.kernel;

import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.input.RowSums;
import dev.formiga.control.io.InputException;
import java.util.Arrays;
import java.util.Optional;

/** Transitions as compressed rows. Row u·states + x lists the next states of (x, u). */
public final class SparseKernel extends Kernel {
  /** A kernel with more entries than this would not stay in cache, so a copy gains nothing. */
  private static final int MAX_COPIED_ENTRIES = 1 << 24;

  /** An entry takes 12 bytes, and the arrays are copied as they grow. */
  private static final double BYTES_PER_ENTRY = 40;

  private final int[] start;
  private final int[] next;
  private final double[] probability;
  private final boolean listsZeros;

  /** Takes the arrays without copying. Row r has the entries from start[r] up to start[r + 1]. */
  public SparseKernel(int states, int actions, int[] start, int[] next, double[] probability) {
    super(states, actions);
    this.start = start;
    this.next = next;
    this.probability = probability;
    listsZeros = Arrays.stream(probability, 0, start[states * actions]).anyMatch(p -> p == 0);
  }

  /** A copy of a kernel with its rows stored, unless the copy would be too large. */
  public static Optional<Kernel> copyIfSmall(Kernel kernel) {
    double entries = (double) kernel.states() * kernel.actions() * kernel.rowSize();
    if (entries > MAX_COPIED_ENTRIES || !Memory.fitsMore(BYTES_PER_ENTRY * entries))
      return Optional.empty();
    return store(kernel.states(), kernel.actions(), kernel::row, 2 * MAX_COPIED_ENTRIES);
  }

  /** Implements {@link Kernel#of}. */
  static Kernel checked(int states, int actions, Rows rows) {
    String place = "the kernel";
    Limits.requirePlant(place, states, actions, "Use fewer states or fewer actions");
    Row given = new Row();
    double[] sums = new double[states];
    Rows merged =
        (state, action, row) -> {
          given.clear();
          rows.list(state, action, given);
          double total = 0;
          for (int i = 0; i < given.size(); i++) {
            if (given.index(i) < 0 || given.index(i) >= states || !(given.value(i) > 0))
              throw new InputException(
                  place,
                  rowName(state, action)
                      + " gives state "
                      + given.index(i)
                      + " the probability "
                      + Numbers.show(given.value(i)),
                  "Give states from 0 to " + (states - 1) + " and probabilities from 0 to 1");
            sums[given.index(i)] += given.value(i);
            total += given.value(i);
          }
          if (!RowSums.isOne(total))
            throw new InputException(
                place,
                rowName(state, action) + " sums to " + Numbers.show(total),
                "Make it sum to 1, within 0.001");
          for (int i = 0; i < given.size(); i++) {
            row.add(given.index(i), sums[given.index(i)] / total);
            sums[given.index(i)] = 0;
          }
        };
    return store(states, actions, merged, Limits.TRANSITIONS)
        .orElseThrow(
            () ->
                new InputException(
                    place, "there are too many transitions to store", "Extend Kernel"));
  }

  private static String rowName(int state, int action) {
    return "the row of state " + state + " and action " + action;
  }

  /** Stores every row, unless there are more than {@code maxEntries} entries. */
  private static Optional<Kernel> store(int states, int actions, Rows rows, int maxEntries) {
    int pairs = states * actions;
    int[] start = new int[pairs + 1];
    int[] next = new int[pairs];
    double[] probability = new double[pairs];
    Row row = new Row();
    for (int pair = 0; pair < pairs; pair++) {
      row.clear();
      rows.list(pair % states, pair / states, row);
      start[pair + 1] = start[pair] + row.size();
      if (start[pair + 1] > maxEntries) return Optional.empty();
      if (start[pair + 1] > next.length) {
        next = Arrays.copyOf(next, start[pair + 1] + next.length / 2);
        probability = Arrays.copyOf(probability, next.length);
      }
      for (int i = 0; i < row.size(); i++) {
        next[start[pair] + i] = row.index(i);
        probability[start[pair] + i] = row.value(i);
      }
    }
    return Optional.of(new SparseKernel(states, actions, start, next, probability));
  }

  @Override
  protected void listRow(int state, int action, Row row) {
    int pair = action * states() + state;
    for (int k = start[pair]; k < start[pair + 1]; k++) row.add(next[k], probability[k]);
  }

  @Override
  public Expectation expectFinite(double[] values) {
    return (first, count, out) -> {
      for (int u = 0; u < actions(); u++) multiply(u * states() + first, count, values, out[u]);
    };
  }

  /** An infinite value needs no care if it is never multiplied by 0. */
  @Override
  protected Expectation expectUnbounded(double[] values) {
    return listsZeros ? super.expectUnbounded(values) : expectFinite(values);
  }

  private void multiply(int firstPair, int count, double[] values, double[] out) {
    for (int i = 0, k = start[firstPair]; i < count; i++) {
      double sum = 0;
      for (int end = start[firstPair + i + 1]; k < end; k++)
        sum += probability[k] * values[next[k]];
      out[i] = sum;
    }
  }

  @Override
  public void pushForward(double[][] mass, double[] out) {
    Arrays.fill(out, 0);
    for (int u = 0, pair = 0; u < actions(); u++) {
      for (int x = 0; x < states(); x++, pair++) {
        double weight = mass[u][x];
        if (weight == 0) continue;
        for (int k = start[pair]; k < start[pair + 1]; k++) out[next[k]] += weight * probability[k];
      }
    }
  }
}
