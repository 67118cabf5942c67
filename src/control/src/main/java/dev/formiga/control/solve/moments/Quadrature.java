package dev.formiga.control.solve.moments;

import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.runtime.space.Axis;
import java.util.Arrays;
import org.ejml.simple.SimpleMatrix;
import org.jspecify.annotations.Nullable;

/**
 * The mean of a function of a few entries of a normal vector m + L·z, from its values alone. By
 * Stein's lemma it needs no derivatives, so the function may have kinks and jumps:
 *
 * <pre>
 * slope = L⁻ᵀ·E[f·z];   curvature = L⁻ᵀ·E[f·(z·zᵀ − I)]·L⁻¹
 * </pre>
 */
final class Quadrature {
  /** An entry with no spread gets this share of its range or its size as its std. */
  private static final double LEAST_STD = 1e-5;

  /** Each variance gains this share of itself, so that entries that move as one have a root. */
  private static final double JITTER = 1e-8;

  /** The function may be undefined at nodes that have this much weight in all. */
  private static final double NEGLIGIBLE = 1e-7;

  private final Integrand function;
  private final int[] entries;
  private final Variables variables;
  private final boolean clamps;

  /** The nodes, or null for one entry, whose nodes depend on its normal. */
  private final @Nullable NormalNodes fixed;

  /** Gives a function's values at some pairs, which are laid out as [entry][item]. */
  interface Integrand {
    double[] evaluate(int t, double[][] columns, int count);
  }

  /**
   * Takes a function that reads only some entries of a pair.
   *
   * @param clamps whether the function sees the actions within their ranges
   */
  Quadrature(Integrand function, int[] entries, Variables variables, boolean clamps) {
    this.function = function;
    this.entries = entries;
    this.variables = variables;
    this.clamps = clamps;
    fixed = entries.length == 1 ? null : NormalNodes.of(entries.length);
  }

  /** The function's mean, which is NaN if the function is undefined where agents are. */
  Expansion at(int t, MultivariateNormal normal) {
    int size = normal.mean().getNumRows();
    SimpleMatrix covariance = covarianceOfEntries(normal);
    if (covariance.hasUncountable() || normal.mean().hasUncountable())
      return Expansion.zero(size).plus(Double.NaN);
    SimpleMatrix root = MultivariateNormal.root(covariance);
    NormalNodes nodes =
        fixed != null ? fixed : NormalNodes.onLine(normal.mean().get(entries[0]), root.get(0));
    double[] weights = nodes.weights();
    int count = weights.length;
    double[] values = function.evaluate(t, pairs(normal.mean(), root, nodes), count);

    double mean = 0;
    double undefined = 0;
    for (int i = 0; i < count; i++) {
      if (Double.isFinite(values[i])) mean += weights[i] * values[i];
      else undefined += weights[i];
    }
    mean /= 1 - undefined;
    double[] weighted = new double[count];
    for (int i = 0; i < count; i++)
      weighted[i] = Double.isFinite(values[i]) ? weights[i] * (values[i] - mean) : 0;

    int d = entries.length;
    SimpleMatrix first = new SimpleMatrix(d, 1);
    SimpleMatrix second = new SimpleMatrix(d, d);
    double[] product = new double[count];
    for (int j = 0; j < d; j++) {
      Vectors.multiply(weighted, nodes.points()[j], product);
      first.set(j, Vectors.sum(product));
      for (int k = 0; k <= j; k++) {
        second.set(j, k, Vectors.dot(product, nodes.points()[k]));
        second.set(k, j, second.get(j, k));
      }
    }
    SimpleMatrix whitening = new SimpleMatrix(d, size);
    SimpleMatrix inverse = root.invert();
    for (int j = 0; j < d; j++) whitening.insertIntoThis(0, entries[j], inverse.getColumn(j));
    return new Expansion(
        undefined > NEGLIGIBLE ? Double.NaN : mean,
        whitening.transpose().mult(first),
        Expansion.through(whitening, second));
  }

  /**
   * The same, with derivatives from central differences of the mean. Those take d² + d more means
   * for d entries, and unlike Stein's they stay accurate in a direction with hardly any spread.
   *
   * @param steps the step of the differences for each entry of the vector
   */
  Expansion byDifferences(int t, MultivariateNormal normal, double[] steps) {
    double centre = at(t, normal).value();
    Expansion sum = Expansion.zero(steps.length).plus(centre);
    SimpleMatrix curvature = sum.curvature();
    double[] bends = new double[steps.length];
    for (int j : entries) {
      SimpleMatrix move = new SimpleMatrix(steps.length, 1);
      move.set(j, steps[j]);
      double above = movedMean(t, normal, move);
      double below = movedMean(t, normal, move.negative());
      bends[j] = above + below - 2 * centre;
      sum.slope().set(j, (above - below) / (2 * steps[j]));
      curvature.set(j, j, bends[j] / (steps[j] * steps[j]));
      for (int k : entries) {
        if (k >= j) continue;
        move.set(k, steps[k]);
        double bend =
            movedMean(t, normal, move) + movedMean(t, normal, move.negative()) - 2 * centre;
        move.set(k, 0);
        curvature.set(j, k, (bend - bends[j] - bends[k]) / (2 * steps[j] * steps[k]));
        curvature.set(k, j, curvature.get(j, k));
      }
    }
    return sum;
  }

  private double movedMean(int t, MultivariateNormal normal, SimpleMatrix move) {
    return at(t, new MultivariateNormal(normal.mean().plus(move), normal.covariance())).value();
  }

  private SimpleMatrix covarianceOfEntries(MultivariateNormal normal) {
    SimpleMatrix covariance = new SimpleMatrix(entries.length, entries.length);
    for (int j = 0; j < entries.length; j++) {
      for (int k = 0; k < entries.length; k++)
        covariance.set(j, k, normal.covariance().get(entries[j], entries[k]));
      Axis axis = variables.axis(entries[j]);
      double size = Math.abs(normal.mean().get(entries[j]));
      double least = LEAST_STD * (axis == null ? Math.max(size, 1e-3) : axis.max() - axis.min());
      least = Math.max(least, JITTER * size);
      covariance.set(j, j, Math.max(0, covariance.get(j, j)) * (1 + JITTER) + least * least);
    }
    return covariance;
  }

  /** The pair at each node. The entries that the function does not read are 0. */
  private double[][] pairs(SimpleMatrix mean, SimpleMatrix root, NormalNodes nodes) {
    int count = nodes.weights().length;
    double[][] columns = new double[variables.width()][];
    Arrays.fill(columns, new double[count]);
    for (int j = 0; j < entries.length; j++) {
      int entry = entries[j];
      double[] column = Vectors.filled(count, mean.get(entry));
      for (int k = 0; k < entries.length; k++)
        Columns.affine(root.get(j, k), nodes.points()[k], column, column, count);
      if (variables.isPeriodic(entry)) {
        for (int i = 0; i < count; i++) column[i] = variables.wrap(entry, column[i]);
      } else if (clamps && variables.isClamped(entry)) {
        double low = variables.low(entry);
        double high = variables.high(entry);
        for (int i = 0; i < count; i++) column[i] = Vectors.clamp(column[i], low, high);
      }
      columns[entry] = column;
    }
    return columns;
  }
}
