package dev.formiga.bench;

import dev.formiga.control.solve.linear.Riccati;
import java.util.concurrent.TimeUnit;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * The Riccati recursion on 12 states and 4 actions, with A and B changing at each of 1,000 steps.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
public class RiccatiBenchmark {
  private static final int STATES = 12;
  private static final int ACTIONS = 4;
  private static final int STEPS = 1000;

  private final DMatrixRMaj[] a = new DMatrixRMaj[STEPS];
  private final DMatrixRMaj[] b = new DMatrixRMaj[STEPS];

  /** Builds the matrices. */
  public RiccatiBenchmark() {
    for (int t = 0; t < STEPS; t++) {
      a[t] = new DMatrixRMaj(STATES, STATES);
      b[t] = new DMatrixRMaj(STATES, ACTIONS);
      for (int i = 0; i < STATES; i++) {
        for (int j = 0; j < STATES; j++)
          a[t].set(i, j, (i == j ? 0.95 : 0) + 0.05 * Math.sin(0.01 * t + i * j + i));
        for (int j = 0; j < ACTIONS; j++) b[t].set(i, j, Math.cos(0.02 * t + i * (j + 1)));
      }
    }
  }

  /** Returns the trace of the first step's cost matrix, and keeps every gain. */
  @Benchmark
  public double recursion(Blackhole gains) {
    DMatrixRMaj identity = CommonOps_DDRM.identity(STATES);
    Riccati riccati = new Riccati(identity, CommonOps_DDRM.identity(ACTIONS), identity);
    for (int t = STEPS - 1; t >= 0; t--) {
      if (!riccati.step(a[t], b[t])) throw new ArithmeticException("overflow");
      gains.consume(riccati.gain().copy());
    }
    return CommonOps_DDRM.trace(riccati.weight()) - STATES;
  }
}
