package dev.formiga.control.solve.finite;

import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import java.util.Optional;
import org.ejml.data.DMatrixSparseCSC;
import org.ejml.sparse.csc.CommonOps_DSCC;
import org.jspecify.annotations.Nullable;

/** Solves (εI + I − P) z = b for a closed loop P. That does the work of about 1/ε steps of it. */
public final class Resolvent {
  private static final double MAX_ENTRIES = 2e7;
  private static final double MAX_OPERATIONS = 2e10;

  /** An entry takes 12 bytes, in each copy of the matrix that ordering and factoring make. */
  private static final double BYTES_PER_ENTRY = 200;

  /** An entry of the factors' pattern has an index, and a value in each of the two. */
  private static final double BYTES_PER_FACTOR_ENTRY = 20;

  /** An order is used again until the factors have grown to this multiple of their first size. */
  private static final double GROWTH = 1.2;

  private final SparseLu factors;
  private final int[] order;

  /** A closed loop, with its states in an order that keeps the factors sparse. */
  public static final class Chain {
    private final SparseLu.Pattern pattern;
    private final int[] order;
    private final double operations;

    /** The most entries that a later loop's factors may have in this order. */
    private final double entryLimit;

    private Chain(SparseLu.Pattern pattern, int[] order, double operations, double entryLimit) {
      this.entryLimit = entryLimit;
      this.pattern = pattern;
      this.order = order;
      this.operations = operations;
    }

    /** About how many multiplications a factorisation takes. */
    public double operations() {
      return operations;
    }

    /** Factors εI + I − P. */
    public Resolvent factor(double epsilon) {
      return new Resolvent(new SparseLu(pattern, 1 + epsilon), order);
    }
  }

  /**
   * The loop P(x'|x) = Σ_u law[u][x]·s(x'|x,u), unless it is too large to factor in the time or the
   * memory that there is. It keeps an earlier loop's order of states if that still keeps the
   * factors sparse.
   */
  public static Optional<Chain> of(Kernel kernel, double[][] law, @Nullable Chain earlier) {
    int n = kernel.states();
    double entries = n * kernel.rowSize();
    if (entries > MAX_ENTRIES || entries * law.length > 20 * MAX_ENTRIES) return Optional.empty();
    DMatrixSparseCSC transposed =
        new DMatrixSparseCSC(
            n, n, earlier == null ? n : Math.max(n, earlier.pattern.matrixEntries()));
    ClosedLoopRows loop = new ClosedLoopRows(kernel, law);
    for (int x = 0; x < n; x++) {
      Row row = loop.from(x);
      int start = transposed.nz_length;
      int end = start + row.size();
      if (end > MAX_ENTRIES) return Optional.empty();
      if (end > transposed.nz_rows.length) {
        if (!Memory.fitsMore(BYTES_PER_ENTRY / 2 * end)) return Optional.empty();
        transposed.growMaxLength(2 * end, true);
      }
      for (int i = 0; i < row.size(); i++) {
        transposed.nz_rows[start + i] = row.index(i);
        transposed.nz_values[start + i] = row.value(i);
      }
      transposed.col_idx[x + 1] = end;
      transposed.nz_length = end;
    }
    if (earlier != null) {
      SparseLu.Pattern pattern = pattern(transposed, earlier.order);
      if (pattern.entries() <= earlier.entryLimit)
        return Optional.of(
            new Chain(pattern, earlier.order, earlier.operations, earlier.entryLimit));
    }
    NestedDissection dissection = new NestedDissection(transposed);
    double bytes =
        BYTES_PER_ENTRY * transposed.nz_length + BYTES_PER_FACTOR_ENTRY * dissection.entries();
    if (dissection.operations() > MAX_OPERATIONS || !Memory.fitsMore(bytes))
      return Optional.empty();
    int[] order = dissection.order();
    SparseLu.Pattern pattern = pattern(transposed, order);
    double entryLimit = GROWTH * pattern.entries();
    if (entryLimit > Limits.TRANSITIONS || !Memory.fitsMore(BYTES_PER_FACTOR_ENTRY * entryLimit))
      return Optional.empty();
    return Optional.of(new Chain(pattern, order, dissection.operations(), entryLimit));
  }

  private static SparseLu.Pattern pattern(DMatrixSparseCSC transposed, int[] order) {
    int n = order.length;
    DMatrixSparseCSC ordered = new DMatrixSparseCSC(n, n, transposed.nz_length);
    CommonOps_DSCC.permute(CommonOps_DSCC.permutationInverse(order, n), transposed, order, ordered);
    return new SparseLu.Pattern(CommonOps_DSCC.transpose(ordered, null, null), ordered);
  }

  private Resolvent(SparseLu factors, int[] order) {
    this.factors = factors;
    this.order = order;
  }

  /** Replaces b with z, as for values. */
  public void solve(double[] values) {
    solve(values, false);
  }

  /** Replaces b with the z that solves the transposed system, as for distributions. */
  public void solveTransposed(double[] values) {
    solve(values, true);
  }

  private void solve(double[] values, boolean transposed) {
    double[] ordered = new double[order.length];
    for (int i = 0; i < order.length; i++) ordered[i] = values[order[i]];
    factors.solve(ordered, transposed);
    for (int i = 0; i < order.length; i++) values[order[i]] = ordered[i];
  }
}
