package dev.formiga.control.model.kernel;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.internal.threads.Parallel;
import java.util.Arrays;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The transition probabilities s(x'|x,u) of one step. Tables over pairs of a state and an action
 * are laid out as [u][x]. Threads may share a kernel.
 *
 * <p>{@link #of} makes a kernel from a function that lists its rows. Extend this class when the
 * rows are too many to store, or when E_s[V], which is all that the Bellman recursion needs, can be
 * computed faster than row by row.
 */
public abstract class Kernel {
  private final int states;
  private final int actions;
  private double @Nullable [][] entropy;

  /** A kernel over these numbers of states and actions. */
  protected Kernel(int states, int actions) {
    this.states = states;
    this.actions = actions;
  }

  /** Lists the rows of a kernel. */
  public interface Rows {
    /** Adds each next state to an empty row, with its probability. */
    void list(int state, int action, Row row);
  }

  /**
   * Stores the rows that a function lists. A next state that is listed twice gets the sum.
   *
   * @throws dev.formiga.control.io.InputException if a row is not a probability distribution over
   *     the states
   */
  public static Kernel of(int states, int actions, Rows rows) {
    return SparseKernel.checked(states, actions, rows);
  }

  /** Draws next states. A sampler serves one thread. */
  public interface TransitionSampler {
    /** Draws from s(·|state, action). */
    int draw(int state, int action, RandomGenerator random);

    /** The probability that the last draw had. */
    double probability();

    /** Draws from the given rows. It lists one into {@code scratch} for each draw. */
    static TransitionSampler of(Rows rows, Row scratch) {
      return new RowSampler(rows, scratch);
    }
  }

  /** E_s[V] for one V, ready to be read a block of states at a time, from any thread. */
  public interface Expectation {
    /** Sets out[u][i] = Σ s(x'|first + i, u)·V(x') for i below {@code count}. */
    void into(int first, int count, double[][] out);

    /** Lets the kernel reuse its arrays. Call it at most once, after the last {@link #into}. */
    default void release() {}
  }

  /** The number of states. */
  public final int states() {
    return states;
  }

  /** The number of actions. */
  public final int actions() {
    return actions;
  }

  /** Replaces the contents of {@code row} by the distinct next states and their probabilities. */
  public final void row(int state, int action, Row row) {
    row.clear();
    listRow(state, action, row);
  }

  /** Adds each next state once to an empty row. The probabilities must sum to 1. */
  protected abstract void listRow(int state, int action, Row row);

  /** Prepares E_s[V] for finite values, which must not change while it is read. */
  public abstract Expectation expectFinite(double[] values);

  /**
   * Prepares E_s[V] with no approximation, so that it is exactly 0 wherever V is 0 at every next
   * state. A kernel whose {@link #expectFinite} interpolates must override this.
   */
  public Expectation expectExact(double[] values) {
    return expectFinite(values);
  }

  /** Prepares E_s[V]. Values may be +∞, with 0·∞ = 0, and must not change while it is read. */
  public final Expectation expectation(double[] values) {
    boolean bounded = true;
    for (double value : values) bounded &= value < Double.POSITIVE_INFINITY;
    return bounded ? expectFinite(values) : expectUnbounded(values);
  }

  /**
   * Prepares E_s[V] for values of which some are +∞. It takes two expectations, unless a kernel
   * overrides it with a way to take one.
   */
  protected Expectation expectUnbounded(double[] values) {
    double[] rest = new double[states];
    double[] infinite = new double[states];
    for (int x = 0; x < states; x++) {
      if (values[x] < Double.POSITIVE_INFINITY) rest[x] = values[x];
      else infinite[x] = 1;
    }
    Expectation mean = expectExact(rest);
    Expectation risk = expectExact(infinite);
    return (first, count, out) -> {
      double[][] risks = new double[actions][count];
      mean.into(first, count, out);
      risk.into(first, count, risks);
      for (int u = 0; u < actions; u++) {
        for (int i = 0; i < count; i++) {
          if (risks[u][i] > 0) out[u][i] = Double.POSITIVE_INFINITY;
        }
      }
    };
  }

  /**
   * Sets out[u][0] to E_s[V] at one state, with nothing prepared, so that V may change between
   * calls. Values may be +∞. It may overwrite {@code scratch}.
   */
  public void expectAt(int state, double[] values, double[][] out, Row scratch) {
    for (int u = 0; u < actions; u++) {
      row(state, u, scratch);
      out[u][0] = scratch.dot(values);
    }
  }

  /** The whole table of E_s[V], as [u][x]. */
  public final double[][] expect(double[] values) {
    Expectation expectation = expectation(values);
    double[][] table = table(expectation);
    expectation.release();
    return table;
  }

  private double[][] table(Expectation expectation) {
    double[][] table = new double[actions][states];
    Parallel.ranges(
        states,
        blockSize(),
        (from, to) -> {
          double[][] block = new double[actions][to - from];
          expectation.into(from, to - from, block);
          for (int u = 0; u < actions; u++)
            System.arraycopy(block[u], 0, table[u], from, to - from);
        });
    return table;
  }

  /** How many states to take at a time: few enough to stay in cache, and to occupy every core. */
  public final int blockSize() {
    int cached = Math.max(1, Math.min(1024, (1 << 15) / actions));
    int shared = (states + Parallel.threads() - 1) / Parallel.threads();
    return Math.min(cached, (long) states * actions < 2048 ? states : shared);
  }

  /** The adjoint of the expectation: sets next[x'] = Σ mass[u][x]·s(x'|x,u). */
  public void pushForward(double[][] mass, double[] next) {
    Arrays.fill(next, 0);
    Row row = new Row();
    for (int u = 0; u < actions; u++) {
      for (int x = 0; x < states; x++) {
        if (mass[u][x] == 0) continue;
        row(x, u, row);
        for (int i = 0; i < row.size(); i++) next[row.index(i)] += mass[u][x] * row.value(i);
      }
    }
  }

  /**
   * Advances a distribution of states by one step, under a law that is given as [u][x]. {@code
   * mass} is scratch space of the same shape as the law.
   */
  public final void advance(double[][] law, double[] marginal, double[][] mass, double[] next) {
    for (int u = 0; u < actions; u++) Vectors.multiply(marginal, law[u], mass[u]);
    pushForward(mass, next);
  }

  /** The entropy of s(·|x,u) in nats, as [u][x]. The table is shared: do not change it. */
  public final synchronized double[][] entropy() {
    if (entropy == null) entropy = table(entropies());
    return entropy;
  }

  /** Prepares the entropy of each row, to be read a block of states at a time. */
  public Expectation entropies() {
    return (first, count, out) -> {
      Row row = new Row();
      for (int u = 0; u < actions; u++) {
        for (int i = 0; i < count; i++) {
          row(first + i, u, row);
          out[u][i] = row.entropy();
        }
      }
    };
  }

  /** About how many next states a pair has. */
  public double rowSize() {
    Row row = new Row();
    int samples = Math.min(states, 16);
    double total = 0;
    for (int i = 0; i < samples; i++) {
      row((int) ((i + 0.5) * states / samples), i % actions, row);
      total += row.size();
    }
    return total / samples;
  }

  /** About how many operations E_s[V] takes for one pair. */
  public double workPerPair() {
    return rowSize();
  }

  /** A sampler, which may overwrite {@code scratch} whenever it draws. */
  public TransitionSampler sampler(Row scratch) {
    return new RowSampler(this::listRow, scratch);
  }

  /** Whether {@code count} draws for one pair take less time than listing its row once. */
  public boolean drawsFasterThanListing(int count) {
    return false;
  }

  /** An equal kernel, in the form that is fastest for many passes forwards and backwards. */
  public Kernel forManyPasses() {
    return this;
  }
}
