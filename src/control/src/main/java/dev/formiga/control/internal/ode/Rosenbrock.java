package dev.formiga.control.internal.ode;

import dev.formiga.control.internal.numerics.Columns;

/**
 * Hairer and Wanner's linearly implicit step of order 4, RODAS, which is stable however stiff the
 * equations are. With the Jacobian J, each stage solves
 *
 * <pre>
 * (I/(γh) − J) k_s = f(y + Σ a_sj k_j) + Σ c_sj k_j / h
 * </pre>
 *
 * The items' systems are solved side by side, with no pivoting. A poor pivot shows as a large
 * error, and the shorter step that follows has a dominant diagonal.
 */
final class Rosenbrock implements StepAttempt.Method {
  private static final double GAMMA = 0.25;

  /** The last row gives the step's end, and the last k is the error. */
  private static final double[][] A = {
    {},
    {1.544},
    {0.9466785280815826, 0.2557011698983284},
    {3.314825187068521, 2.896124015972201, 0.9986419139977817},
    {1.221224509226641, 6.019134481288629, 12.53708332932087, -0.687886036105895},
    {1.221224509226641, 6.019134481288629, 12.53708332932087, -0.687886036105895, 1},
    {1.221224509226641, 6.019134481288629, 12.53708332932087, -0.687886036105895, 1, 1}
  };

  private static final double[][] C = {
    {},
    {-5.6688},
    {-2.430093356833875, -0.2063599157091915},
    {-0.1073529058151375, -9.594562251023355, -20.47028614809616},
    {7.496443313967647, -10.24680431464352, -33.99990352819905, 11.7089089320616},
    {
      8.083246795921522,
      -7.981132988064893,
      -31.52159432874371,
      16.31930543123136,
      -6.058818238834054
    }
  };

  private final RateFunction function;
  private final StepAttempt attempt;
  private final Accuracy accuracy;
  private final int variables;
  private final double[][][] stages;

  /** The factors L and U of I/(γh) − J, as [row][column][item]. */
  private final double[][][] matrix;

  Rosenbrock(RateFunction function, StepAttempt attempt, Accuracy accuracy) {
    this.function = function;
    this.attempt = attempt;
    this.accuracy = accuracy;
    variables = attempt.start.length;
    stages = new double[C.length][variables][attempt.length.length];
    stages[C.length - 1] = attempt.error;
    matrix = new double[variables][variables][attempt.length.length];
  }

  @Override
  public void step(int count) {
    moveTo(0, count);
    function.evaluate(attempt.point, count, attempt.startRate);
    buildMatrix(count);
    factor(count);
    for (int s = 0; s < C.length; s++) {
      if (s > 0) function.evaluate(attempt.point, count, attempt.endRate);
      double[][] rates = s > 0 ? attempt.endRate : attempt.startRate;
      for (int v = 0; v < variables; v++) {
        double[] k = stages[s][v];
        StepAttempt.combine(C[s], stages, v, k, count);
        for (int i = 0; i < count; i++) k[i] = rates[v][i] + k[i] / attempt.length[i];
      }
      solve(stages[s], count);
      moveTo(s + 1, count);
    }
  }

  private void moveTo(int stage, int count) {
    for (int v = 0; v < variables; v++) {
      StepAttempt.combine(A[stage], stages, v, attempt.point[v], count);
      Columns.affine(1, attempt.start[v], attempt.point[v], attempt.point[v], count);
    }
  }

  /** Takes J from forward differences. */
  private void buildMatrix(int count) {
    for (int column = 0; column < variables; column++) {
      double[] start = attempt.start[column];
      double[] moved = attempt.point[column];
      for (int i = 0; i < count; i++) moved[i] = start[i] + accuracy.difference(column, start[i]);
      function.evaluate(attempt.point, count, attempt.endRate);
      for (int row = 0; row < variables; row++) {
        for (int i = 0; i < count; i++) {
          matrix[row][column][i] =
              (row == column ? 1 / (GAMMA * attempt.length[i]) : 0)
                  - (attempt.endRate[row][i] - attempt.startRate[row][i]) / (moved[i] - start[i]);
        }
      }
      System.arraycopy(start, 0, moved, 0, count);
    }
  }

  private void factor(int count) {
    for (int pivot = 0; pivot < variables; pivot++) {
      for (int row = pivot + 1; row < variables; row++) {
        divide(matrix[row][pivot], matrix[pivot][pivot], count);
        for (int column = pivot + 1; column < variables; column++)
          subtractProduct(matrix[row][column], matrix[row][pivot], matrix[pivot][column], count);
      }
    }
  }

  private void solve(double[][] b, int count) {
    for (int row = 0; row < variables; row++) {
      for (int column = 0; column < row; column++)
        subtractProduct(b[row], matrix[row][column], b[column], count);
    }
    for (int row = variables - 1; row >= 0; row--) {
      for (int column = row + 1; column < variables; column++)
        subtractProduct(b[row], matrix[row][column], b[column], count);
      divide(b[row], matrix[row][row], count);
    }
  }

  private static void divide(double[] values, double[] divisors, int n) {
    for (int i = 0; i < n; i++) values[i] /= divisors[i];
  }

  private static void subtractProduct(double[] values, double[] a, double[] b, int n) {
    for (int i = 0; i < n; i++) values[i] -= a[i] * b[i];
  }
}
