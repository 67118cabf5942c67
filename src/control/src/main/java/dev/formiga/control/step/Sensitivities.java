package dev.formiga.control.step;

/**
 * The derivatives of the variables that have rates by the point at which a step began, carried
 * through Runge-Kutta stages by the chain rule. An instance serves one thread.
 *
 * <p>Each array has a row for every differentiated slot. That of a slot with no rate stays a row of
 * the identity. Rows are padded to a multiple of four columns, whose sums stay in registers.
 */
final class Sensitivities {
  private final SparseJacobian rates;
  private final int[] variables;
  private final int width;
  private final int stride;
  private final double[] identity;

  // At the substep's start, at its end, at this stage and at the next.
  private final double[] start;
  private final double[] end;
  private double[] stage;
  private double[] next;

  // The slopes of one rate, and where the rows begin that they multiply.
  private final double[] slopes;
  private final int[] rows;

  Sensitivities(SparseJacobian rates, int[] variables, int width) {
    this.rates = rates;
    this.variables = variables;
    this.width = width;
    stride = (width + 3) / 4 * 4;
    identity = new double[variables.length == 0 ? 0 : width * stride];
    for (int at = 0; at < identity.length; at += stride + 1) identity[at] = 1;
    start = identity.clone();
    end = identity.clone();
    stage = identity.clone();
    next = identity.clone();
    slopes = new double[width];
    rows = new int[width];
  }

  /** Begins a step. */
  void reset() {
    copy(identity, end);
  }

  void beginSubstep() {
    copy(end, start);
    copy(end, stage);
  }

  private void copy(double[] from, double[] to) {
    if (variables.length == 0) return;
    System.arraycopy(from, 0, to, 0, (variables[variables.length - 1] + 1) * stride);
  }

  /** Adds the rates that were last evaluated to the end, and moves on to the next stage. */
  void advance(double weight, double reach) {
    for (int variable : variables) advanceRow(variable, weight, reach);
    double[] done = stage;
    stage = next;
    next = done;
  }

  private void advanceRow(int variable, double weight, double reach) {
    int count = 0;
    for (int entry = rates.start(variable); entry < rates.start(variable + 1); entry++) {
      slopes[count] = rates.value(entry);
      rows[count++] = rates.column(entry) * stride;
    }
    double[] from = stage;
    for (int j = 0, at = variable * stride; j < stride; j += 4, at += 4) {
      double a = 0, b = 0, c = 0, d = 0;
      for (int k = 0; k < count; k++) {
        int p = rows[k] + j;
        a += slopes[k] * from[p];
        b += slopes[k] * from[p + 1];
        c += slopes[k] * from[p + 2];
        d += slopes[k] * from[p + 3];
      }
      end[at] += weight * a;
      end[at + 1] += weight * b;
      end[at + 2] += weight * c;
      end[at + 3] += weight * d;
      next[at] = start[at] + reach * a;
      next[at + 1] = start[at + 1] + reach * b;
      next[at + 2] = start[at + 2] + reach * c;
      next[at + 3] = start[at + 3] + reach * d;
    }
  }

  /** Writes the rows of the variables that have rates into a Jacobian of the whole state. */
  void writeRows(double[] jacobian) {
    for (int v : variables) System.arraycopy(end, v * stride, jacobian, v * width, width);
  }
}
