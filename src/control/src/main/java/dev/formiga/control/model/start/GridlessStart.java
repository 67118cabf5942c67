package dev.formiga.control.model.start;

import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.numerics.CategoricalSampler;
import dev.formiga.control.internal.numerics.Circular;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;

/**
 * The first state of a plant with no grid, as a mixture of <i>components</i>. In a component the
 * variables are independent and normal. A row of a table is a component with no spread. If there is
 * only one component, a variable may instead be uniform over its range.
 */
public final class GridlessStart implements InitialStateSampler {
  /** The number of components, of those furthest from the mean, that are {@link #outliers}. */
  private static final int FURTHEST = 256;

  /** A component is taken to reach so many of its stds from its mean. */
  private static final double REACH = 3;

  private final Plant plant;
  private final Space states;
  private final int n;
  private final List<Component> components = new ArrayList<>();
  private final double[] shares;
  private final CategoricalSampler componentSampler;
  private final boolean[] isUniform;

  @SuppressWarnings("ArrayRecordComponent") // Components are never compared.
  private record Component(double share, double[] means, double[] stds) {}

  /** Reads the distribution from a scenario's ideals, in which it must not be nominal. */
  public GridlessStart(Plant plant, Ideals ideals) {
    this.plant = plant;
    states = plant.states();
    n = states.dimension();
    isUniform = new boolean[n];
    add(Objects.requireNonNull(((Ideals.Finite) ideals).initial()), 1);
    shares = components.stream().mapToDouble(Component::share).toArray();
    componentSampler = new CategoricalSampler(shares);
  }

  /** The start of a plant that has no grid and whose {@code initial} is not nominal. */
  public static Optional<GridlessStart> of(Plant plant, Ideals ideals) {
    return plant.isGridless() && ideals instanceof Ideals.Finite finite && finite.initial() != null
        ? Optional.of(new GridlessStart(plant, ideals))
        : Optional.empty();
  }

  /** Adds the components of a distribution that has a share of the whole. */
  private void add(Distribution given, double share) {
    if (share == 0) return;
    if (given.hasOnlyParts()) {
      double total = given.parts().stream().mapToDouble(Distribution.MixturePart::weight).sum();
      for (Distribution.MixturePart part : given.parts())
        add(part.distribution(), share * part.weight() / total);
    } else if (given.hasOnlySample()) {
      double[] noSpread = new double[n];
      given.forEachSampled(
          (point, ofSample) -> components.add(new Component(share * ofSample, point, noSpread)));
    } else {
      addNormals(OffGridStart.plainNormals(plant, given, new boolean[n]), share);
    }
  }

  private void addNormals(Map<Integer, double[]> normals, double share) {
    Component component = new Component(share, new double[n], new double[n]);
    for (int v = 0; v < n; v++) {
      double[] uniform = {(axis(v).min() + axis(v).max()) / 2, range(v) / Math.sqrt(12)};
      double[] normal = normals.getOrDefault(v, uniform);
      isUniform[v] = !normals.containsKey(v);
      component.means[v] = normal[0];
      component.stds[v] = normal[1];
    }
    components.add(component);
  }

  /**
   * The normal distribution with the same mean and covariance. A periodic variable is measured the
   * short way round from its mean direction.
   */
  public MultivariateNormal moments() {
    MultivariateNormal moments = MultivariateNormal.origin(n);
    double[][] gaps = new double[n][];
    for (int v = 0; v < n; v++) {
      int variable = v;
      double[] values = components.stream().mapToDouble(each -> each.means[variable]).toArray();
      if (axis(v).isPeriodic() && values.length > 1) Circular.gather(axis(v), values, shares);
      double mean = Vectors.dot(shares, values);
      moments.mean().set(v, axis(v).wrap(mean));
      Arrays.setAll(values, k -> Math.sqrt(shares[k]) * (values[k] - mean));
      gaps[v] = values;
      double within =
          components.stream()
              .mapToDouble(each -> each.share * each.stds[variable] * each.stds[variable])
              .sum();
      for (int w = 0; w <= v; w++) {
        double covariance = Vectors.dot(gaps[v], gaps[w]) + (w == v ? within : 0);
        moments.covariance().set(v, w, covariance);
        moments.covariance().set(w, v, covariance);
      }
    }
    return moments;
  }

  /**
   * First states that a law must allow for, however rare they are, since the {@link #moments} say
   * little about them. They are the components' means that are furthest from the whole mean in its
   * covariance, and each variable's least and greatest state. A single component has none.
   */
  public List<double[]> outliers() {
    if (components.size() == 1) return List.of();
    double[] distances = squaredDistances();
    List<double[]> outliers = new ArrayList<>();
    IntStream.range(0, distances.length)
        .boxed()
        .sorted(Comparator.comparingDouble(k -> -distances[k]))
        .limit(FURTHEST)
        .forEach(k -> outliers.add(components.get(k).means.clone()));
    SimpleMatrix mean = moments().mean();
    for (int v = 0; v < n; v++) {
      outliers.add(extreme(v, mean.get(v), -REACH));
      outliers.add(extreme(v, mean.get(v), REACH));
    }
    for (double[] state : outliers) Arrays.setAll(state, v -> states.wrap(v, state[v]));
    return outliers;
  }

  /**
   * The {@link #moments}, widened so that no outlier is over two stds from the mean in any
   * variable. It is empty if there are no outliers.
   */
  public Optional<MultivariateNormal> widened() {
    List<double[]> outliers = outliers();
    if (outliers.isEmpty()) return Optional.empty();
    MultivariateNormal wide = moments();
    for (int v = 0; v < n; v++) {
      double furthest = 0;
      for (double[] state : outliers)
        furthest = Math.max(furthest, Math.abs(states.difference(v, state[v], wide.mean().get(v))));
      wide.covariance().getDDRM().add(v, v, furthest * furthest / 4);
    }
    return Optional.of(wide);
  }

  /** Each component's squared Mahalanobis distance from the mean. */
  private double[] squaredDistances() {
    MultivariateNormal moments = moments();
    // Measuring in ranges lets one small variance stand in for any direction that has none.
    SimpleMatrix scales =
        SimpleMatrix.diag(IntStream.range(0, n).mapToDouble(v -> 1 / range(v)).toArray());
    SimpleMatrix scaled = scales.mult(moments.covariance()).mult(scales);
    SimpleMatrix whitening =
        MultivariateNormal.root(scaled.plus(1e-10, SimpleMatrix.identity(n))).solve(scales);
    return components.stream()
        .mapToDouble(
            each -> {
              double[] gap = new double[n];
              Arrays.setAll(gap, v -> states.difference(v, each.means[v], moments.mean().get(v)));
              SimpleMatrix white = whitening.mult(new SimpleMatrix(gap));
              return white.dot(white);
            })
        .toArray();
  }

  /** The state that lies furthest to one side, if each component reaches some stds to that side. */
  private double[] extreme(int v, double mean, double stds) {
    Component furthest =
        components.stream()
            .max(
                Comparator.comparingDouble(
                    each ->
                        stds * (states.difference(v, each.means[v], mean) + stds * each.stds[v])))
            .orElseThrow();
    double[] state = furthest.means.clone();
    state[v] += stds * furthest.stds[v];
    return state;
  }

  /** It leaves a periodic variable where the draw puts it, which may be outside its range. */
  @Override
  public void draw(Points points, Noise noise) {
    int count = points.count();
    Component[] drawn = new Component[count];
    Arrays.setAll(
        drawn, i -> components.get(shares.length == 1 ? 0 : componentSampler.draw(noise)));
    for (int v = 0; v < n; v++) {
      double[] values = points.state[v];
      if (isUniform[v]) {
        for (int i = 0; i < count; i++) values[i] = noise.nextDouble(axis(v).min(), axis(v).max());
      } else {
        noise.normals(values, count);
        for (int i = 0; i < count; i++)
          values[i] = drawn[i].stds[v] * values[i] + drawn[i].means[v];
      }
    }
  }

  private Axis axis(int variable) {
    return Objects.requireNonNull(states.axis(variable));
  }

  private double range(int variable) {
    return axis(variable).max() - axis(variable).min();
  }
}
