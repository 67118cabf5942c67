package dev.formiga.control.fit;

import dev.formiga.control.fit.GlobalSearch.Optimum;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.internal.threads.Parallel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.apache.commons.statistics.distribution.TDistribution;
import org.ejml.simple.SimpleEVD;
import org.ejml.simple.SimpleMatrix;
import org.ejml.simple.SimpleSVD;

/**
 * How well the logs determine the constants at an optimum, in the coordinates of the {@link
 * SearchSpace}. The covariance is the inverse of the log-likelihood's curvature, over the constants
 * that are not at a limit and the directions in which the likelihood changes at all. That is right
 * only if the model is, so where the logs show otherwise a larger {@link Sandwich} takes its place.
 */
final class Uncertainty {
  /** An eigenvalue of the information, scaled to a unit diagonal, is 0 if it is below this. */
  private static final double FLAT = 1e-9;

  /**
   * Two constants share a flat direction if the projector onto those has this much between them.
   */
  private static final double SHARED = 1e-6;

  /** The gradient is differenced over this many standard errors, or else {@link #LONGEST_STEP}. */
  private static final double STEP = 0.2;

  private static final double LONGEST_STEP = 0.02;

  /** The observed curvature is trusted if it is at least this share of Fisher's everywhere. */
  private static final double LEAST_CURVATURE = 0.02;

  /** The sets of constants that can change together with no effect on the likelihood. */
  final List<List<Integer>> confounded = new ArrayList<>();

  private final SearchSpace space;
  private final Score optimum;
  private final SimpleMatrix covariance;

  /** By constant, where it takes the place of the covariance. */
  private final Map<Integer, Sandwich> sandwiches = new HashMap<>();

  /** Takes whether the residuals show that the model's noises are wrong. */
  Uncertainty(LogLikelihood likelihood, Optimum found, boolean hasWrongNoises) {
    space = likelihood.space;
    optimum = found.score();
    int size = space.dimension();
    findConfounded();
    SimpleMatrix axes =
        principalAxes(
            IntStream.range(0, size)
                .filter(k -> hasEffect(k) && !space.isAtLimit(optimum.point, k))
                .toArray());
    covariance =
        axes.getNumCols() == 0
            ? new SimpleMatrix(size, size)
            : axes.mult(curvature(likelihood, found, axes).invert()).mult(axes.transpose());
    if (hasWrongNoises)
      findSandwiches(likelihood.gradientsOfSteps(optimum.point, found.substeps()));
  }

  private void findSandwiches(List<double[]> gradients) {
    for (int k = 0; k < space.dimension(); k++) {
      if (!isFree(k)) continue;
      double[] row = covariance.getRow(k).getDDRM().getData();
      Sandwich sandwich =
          Sandwich.of(gradients.stream().mapToDouble(step -> Vectors.dot(row, step)).toArray());
      if (sandwich.variance() > row[k]) sandwiches.put(k, sandwich);
    }
  }

  /** Whether the likelihood depends on a constant. */
  boolean hasEffect(int k) {
    return optimum.information[k][k] > Double.MIN_NORMAL;
  }

  /** The standard error of a coordinate, or NaN where that has no meaning. */
  double stderr(int k) {
    if (!isFree(k)) return Double.NaN;
    Sandwich sandwich = sandwiches.get(k);
    return Math.sqrt(sandwich == null ? covariance.get(k, k) : sandwich.variance());
  }

  /** How many standard errors a coordinate's 95% interval reaches to each side. */
  double reach(int k) {
    Sandwich sandwich = sandwiches.get(k);
    return sandwich == null
        ? NormalDistribution.of(0, 1).inverseSurvivalProbability(0.025)
        : TDistribution.of(sandwich.cosines()).inverseSurvivalProbability(0.025);
  }

  private boolean isFree(int k) {
    return hasEffect(k) && !space.isAtLimit(optimum.point, k) && !isConfounded(k);
  }

  boolean isConfounded(int k) {
    return confounded.stream().anyMatch(group -> group.contains(k));
  }

  /** The correlation of two constants' errors, or NaN if either has no standard error. */
  double correlation(int k, int j) {
    return isFree(k) && isFree(j)
        ? covariance.get(k, j) / Math.sqrt(covariance.get(k, k) * covariance.get(j, j))
        : Double.NaN;
  }

  /** Decomposes the information about some constants, scaled so that its diagonal is 1. */
  private SimpleSVD<SimpleMatrix> decompose(int[] chosen) {
    SimpleMatrix scaled = new SimpleMatrix(chosen.length, chosen.length);
    for (int a = 0; a < chosen.length; a++) {
      for (int b = 0; b < chosen.length; b++)
        scaled.set(
            a, b, optimum.information[chosen[a]][chosen[b]] * unit(chosen[a]) * unit(chosen[b]));
    }
    return scaled.svd();
  }

  private double unit(int k) {
    return 1 / Math.sqrt(optimum.information[k][k]);
  }

  private void findConfounded() {
    int[] chosen = IntStream.range(0, space.dimension()).filter(this::hasEffect).toArray();
    if (chosen.length == 0) return;
    SimpleSVD<SimpleMatrix> parts = decompose(chosen);
    SimpleMatrix flat = parts.getV().cols(rank(parts), chosen.length);
    if (flat.getNumCols() == 0) return;
    SimpleMatrix projector = flat.mult(flat.transpose());
    boolean[] placed = new boolean[chosen.length];
    for (int first = 0; first < chosen.length; first++) {
      if (placed[first]) continue;
      placed[first] = true;
      List<Integer> group = new ArrayList<>(List.of(first));
      for (int i = 0; i < group.size(); i++) {
        for (int other = 0; other < chosen.length; other++) {
          if (placed[other] || Math.abs(projector.get(group.get(i), other)) < SHARED) continue;
          placed[other] = true;
          group.add(other);
        }
      }
      if (group.size() > 1) confounded.add(group.stream().map(a -> chosen[a]).sorted().toList());
    }
  }

  private static int rank(SimpleSVD<SimpleMatrix> parts) {
    return (int) Arrays.stream(parts.getSingularValues()).filter(value -> value > FLAT).count();
  }

  /** Columns that are each one standard error long by Fisher's information, and uncorrelated. */
  private SimpleMatrix principalAxes(int[] chosen) {
    if (chosen.length == 0) return new SimpleMatrix(space.dimension(), 0);
    SimpleSVD<SimpleMatrix> parts = decompose(chosen);
    SimpleMatrix axes = new SimpleMatrix(space.dimension(), rank(parts));
    for (int column = 0; column < axes.getNumCols(); column++) {
      double length = 1 / Math.sqrt(parts.getSingleValue(column));
      for (int a = 0; a < chosen.length; a++)
        axes.set(chosen[a], column, parts.getV().get(a, column) * unit(chosen[a]) * length);
    }
    return axes;
  }

  /**
   * The observed curvature along the axes, from central differences of the exact gradient. Where
   * kinks in the equations spoil it, it is Fisher's, which along these axes is the identity.
   */
  private SimpleMatrix curvature(LogLikelihood likelihood, Optimum found, SimpleMatrix axes) {
    int count = axes.getNumCols();
    SimpleMatrix changes = new SimpleMatrix(space.dimension(), count);
    Parallel.forEach(
        count,
        column -> {
          SimpleMatrix axis = axes.getColumn(column);
          double step = stepAlong(axis);
          Score above = likelihood.at(moved(axis, step), found.substeps());
          Score below = likelihood.at(moved(axis, -step), found.substeps());
          for (int k = 0; k < space.dimension(); k++) {
            double change = (below.gradient[k] - above.gradient[k]) / (2 * step);
            changes.set(k, column, above.isDefined() && below.isDefined() ? change : Double.NaN);
          }
        });
    SimpleMatrix observed = axes.transpose().mult(changes);
    observed = observed.plus(observed.transpose()).scale(0.5);
    if (observed.hasUncountable()) return SimpleMatrix.identity(count);
    SimpleEVD<SimpleMatrix> parts = observed.eig();
    return parts.getEigenvalues().stream().allMatch(value -> value.real > LEAST_CURVATURE)
        ? observed
        : SimpleMatrix.identity(count);
  }

  /** A step that stays within the limits on both sides. */
  private double stepAlong(SimpleMatrix axis) {
    double step = STEP;
    for (int k = 0; k < space.dimension(); k++) {
      double room = Math.min(optimum.point[k] - space.low[k], space.high[k] - optimum.point[k]);
      if (axis.get(k) != 0)
        step = Math.min(step, Math.min(LONGEST_STEP, room) / Math.abs(axis.get(k)));
    }
    return step;
  }

  private double[] moved(SimpleMatrix axis, double step) {
    double[] point = new double[space.dimension()];
    Arrays.setAll(point, k -> optimum.point[k] + step * axis.get(k));
    return point;
  }
}
