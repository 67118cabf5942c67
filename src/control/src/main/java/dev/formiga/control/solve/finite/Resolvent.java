package dev.formiga.control.solve.finite;

import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.model.kernel.ClosedLoopRows;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import java.util.Optional;
import org.ejml.data.DMatrixRMaj;
import org.ejml.data.DMatrixSparseCSC;
import org.ejml.interfaces.linsol.LinearSolverSparse;
import org.ejml.sparse.FillReducing;
import org.ejml.sparse.csc.CommonOps_DSCC;
import org.ejml.sparse.csc.factory.LinearSolverFactory_DSCC;

/** Solves (εI + I − P) z = b for a closed loop P. That does the work of about 1/ε steps of it. */
public final class Resolvent {
  private static final double MAX_ENTRIES = 2e7;
  private static final double MAX_OPERATIONS = 2e10;

  /** An entry takes 12 bytes, in each copy of the matrix that ordering and factoring make. */
  private static final double BYTES_PER_ENTRY = 200;

  /** There are two factors, and each is copied as it grows. */
  private static final double BYTES_PER_FACTOR_ENTRY = 48;

  private final LinearSolverSparse<DMatrixSparseCSC, DMatrixRMaj> solver =
      LinearSolverFactory_DSCC.lu(FillReducing.NONE);
  private final int[] order;

  /**
   * A closed loop, with its states in an order that keeps the factors sparse.
   *
   * @param transposed Pᵀ in that order
   * @param operations about how many multiplications a factorisation takes
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  public record Chain(DMatrixSparseCSC transposed, int[] order, double operations) {
    /** Factors the system for values, or its transpose for distributions. */
    public Resolvent factor(double epsilon, boolean forward) {
      return new Resolvent(this, epsilon, forward);
    }
  }

  /**
   * The loop P(x'|x) = Σ_u law[u][x]·s(x'|x,u), unless it is too large to factor in the time or the
   * memory that there is.
   */
  public static Optional<Chain> of(Kernel kernel, double[][] law) {
    int n = kernel.states();
    double entries = n * kernel.rowSize();
    if (entries > MAX_ENTRIES || entries * law.length > 20 * MAX_ENTRIES) return Optional.empty();
    DMatrixSparseCSC transposed = new DMatrixSparseCSC(n, n, n);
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
    NestedDissection dissection = new NestedDissection(transposed);
    double bytes =
        BYTES_PER_ENTRY * transposed.nz_length + BYTES_PER_FACTOR_ENTRY * dissection.entries();
    if (dissection.operations() > MAX_OPERATIONS || !Memory.fitsMore(bytes))
      return Optional.empty();
    int[] order = dissection.order();
    DMatrixSparseCSC ordered = new DMatrixSparseCSC(n, n, transposed.nz_length);
    CommonOps_DSCC.permute(CommonOps_DSCC.permutationInverse(order, n), transposed, order, ordered);
    return Optional.of(new Chain(ordered, order, dissection.operations()));
  }

  private Resolvent(Chain chain, double epsilon, boolean forward) {
    order = chain.order();
    DMatrixSparseCSC loop =
        forward ? chain.transposed() : CommonOps_DSCC.transpose(chain.transposed(), null, null);
    DMatrixSparseCSC system =
        CommonOps_DSCC.add(
            1 + epsilon, CommonOps_DSCC.identity(order.length), -1, loop, null, null, null);
    if (!solver.setA(system))
      throw new ArithmeticException("a diagonally dominant matrix has no LU factors");
  }

  /** Replaces b with z. */
  public void solve(double[] values) {
    DMatrixRMaj given = new DMatrixRMaj(order.length, 1);
    DMatrixRMaj solved = new DMatrixRMaj(order.length, 1);
    for (int i = 0; i < order.length; i++) given.data[i] = values[order[i]];
    solver.solve(given, solved);
    for (int i = 0; i < order.length; i++) values[order[i]] = solved.data[i];
  }
}
