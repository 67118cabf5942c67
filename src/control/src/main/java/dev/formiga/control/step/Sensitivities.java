package dev.formiga.control.step;

import java.util.Arrays;

/**
 * The derivatives of the variables that have rates by the point at which a step began, carried
 * through Runge-Kutta stages by the chain rule. An instance serves one thread.
 *
 * <p>Each array has a row for every differentiated slot. That of a slot with no rate stays a row of
 * the identity. Rows are padded to whole blocks of columns, whose sums stay in registers.
 */
final class Sensitivities {
  private static final int BLOCK = ChainTerms.BLOCK;

  private final SparseJacobian rates;
  private final ChainTerms terms;
  private final int[] variables;
  private final int width;
  private final int stride;
  private final double[] identity;

  // At the substep's start, at its end, at this stage and at the next.
  private final double[] start;
  private final double[] end;
  private double[] stage;
  private double[] next;

  /** Whether the stage is the step's first, which is at the point itself. */
  private boolean atPoint;

  Sensitivities(SparseJacobian rates, ChainTerms terms, int[] variables, int width) {
    this.rates = rates;
    this.terms = terms;
    this.variables = variables;
    this.width = width;
    stride = (width + BLOCK - 1) / BLOCK * BLOCK;
    identity = new double[variables.length == 0 ? 0 : width * stride];
    for (int at = 0; at < identity.length; at += stride + 1) identity[at] = 1;
    start = identity.clone();
    end = identity.clone();
    stage = identity.clone();
    next = identity.clone();
  }

  /** Begins a step. */
  void reset() {
    copy(identity, end);
    atPoint = true;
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
    for (int variable : variables) {
      if (atPoint) copyRate(variable);
      else differentiateRate(variable);
    }
    atPoint = false;
    // Neighbouring rows are combined in one loop, which is then long enough for vector
    // instructions.
    for (int first = 0, last = 0; first < variables.length; first = ++last) {
      while (last + 1 < variables.length && variables[last + 1] == variables[last] + 1) last++;
      combine(variables[first] * stride, (variables[last] + 1) * stride, weight, reach);
    }
    double[] done = stage;
    stage = next;
    next = done;
  }

  /** Adds the rates' derivatives to the end, and replaces them with those of the next stage. */
  private void combine(int from, int to, double weight, double reach) {
    double[] rate = next;
    for (int at = from; at < to; at++) end[at] += weight * rate[at];
    for (int at = from; at < to; at++) rate[at] = start[at] + reach * rate[at];
  }

  /** Does what {@link #differentiateRate} does, for a stage that is the identity. */
  private void copyRate(int variable) {
    Arrays.fill(next, variable * stride, (variable + 1) * stride, 0);
    rates.writeRow(variable, next, variable * stride);
  }

  /**
   * Writes a rate's derivatives into its variable's row of the next stage. It is one method, too
   * long for the JIT to copy into its callers, which shortens their compilation.
   */
  private void differentiateRate(int variable) {
    int[][] blocks = terms.carried[variable];
    double[] from = stage;
    for (int b = 0, at = variable * stride; b < blocks.length; b++, at += BLOCK) {
      double s0 = 0, s1 = 0, s2 = 0, s3 = 0, s4 = 0, s5 = 0, s6 = 0, s7 = 0;
      for (int entry : blocks[b]) {
        int p = rates.column(entry) * stride + b * BLOCK;
        double slope = rates.value(entry);
        s7 += slope * from[p + 7];
        s0 += slope * from[p];
        s1 += slope * from[p + 1];
        s2 += slope * from[p + 2];
        s3 += slope * from[p + 3];
        s4 += slope * from[p + 4];
        s5 += slope * from[p + 5];
        s6 += slope * from[p + 6];
      }
      next[at + 7] = s7;
      next[at] = s0;
      next[at + 1] = s1;
      next[at + 2] = s2;
      next[at + 3] = s3;
      next[at + 4] = s4;
      next[at + 5] = s5;
      next[at + 6] = s6;
    }
    for (int entry : terms.direct[variable])
      next[variable * stride + rates.column(entry)] += rates.value(entry);
  }

  /** Writes the rows of the variables that have rates into a Jacobian of the whole state. */
  void writeRows(double[] jacobian) {
    for (int v : variables) System.arraycopy(end, v * stride, jacobian, v * width, width);
  }
}
