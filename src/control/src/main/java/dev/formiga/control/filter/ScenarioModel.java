package dev.formiga.control.filter;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.numerics.CategoricalSampler;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.model.Plant;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A scenario's true plant and sensors, as a particle filter sees them. */
final class ScenarioModel implements ParticleModel {
  private final Scenario scenario;
  private final InitialStateSampler start;
  private final InitialStateSampler anywhere;
  private final Dynamics dynamics;
  private final Likelihood likelihood;
  private final List<NoiseFree> noiseFree;
  private final double[][] actions;

  ScenarioModel(Scenario scenario) {
    this(scenario, new TruePlant(scenario));
  }

  private ScenarioModel(Scenario scenario, TruePlant truth) {
    this(
        scenario,
        truth.start(),
        truth.uniformStart(),
        truth.dynamics(),
        findNoiseFree(scenario.plant(), truth));
  }

  private ScenarioModel(
      Scenario scenario,
      InitialStateSampler start,
      InitialStateSampler anywhere,
      Dynamics dynamics,
      List<NoiseFree> noiseFree) {
    this.noiseFree = noiseFree;
    this.scenario = scenario;
    this.start = start;
    this.anywhere = anywhere;
    this.dynamics = dynamics;
    likelihood = new Likelihood(scenario.plant().states(), Filters.sensors(scenario));
    actions = new double[scenario.plant().actions().dimension()][Points.BLOCK];
  }

  @Override
  public int dimension() {
    return scenario.plant().states().dimension();
  }

  @Override
  public @Nullable Axis circle(int variable) {
    return scenario.plant().states().circle(variable);
  }

  @Override
  public void first(Points points, Noise noise) {
    start.draw(points, noise);
  }

  @Override
  public void move(int t, Points points, Input action, Noise noise) {
    if (action.isKnown()) {
      dynamics.move(t, points, action.mean, noise);
      return;
    }
    if (action.probabilities != null)
      drawActions(new CategoricalSampler(action.probabilities), points.count(), noise);
    for (int v = 0; action.probabilities == null && v < actions.length; v++) {
      noise.normals(actions[v], points.count());
      Columns.affine(action.std[v], actions[v], action.mean[v], actions[v], points.count());
    }
    dynamics.move(t, points, actions, noise);
  }

  private void drawActions(CategoricalSampler sampler, int count, Noise noise) {
    Space space = scenario.plant().actions();
    double[] point = new double[actions.length];
    for (int i = 0; i < count; i++) {
      space.point(sampler.draw(noise), point, 0);
      for (int v = 0; v < point.length; v++) actions[v][i] = point[v];
    }
  }

  @Override
  public void weigh(int t, Points points, double[] reading, double[] logWeights) {
    likelihood.add(t, points, reading, logWeights);
  }

  @Override
  public double misfit(int t, Points point, double[] reading) {
    return likelihood.misfit(t, point, reading);
  }

  /**
   * Draws uniformly over the states. If they have no bounds, it spreads the points about ten times
   * wider.
   */
  @Override
  public void scatter(Points points, Noise noise) {
    Space states = scenario.plant().states();
    if (states.size() > 0) {
      anywhere.draw(points, noise);
      return;
    }
    for (double[] column : points.state) {
      double centre = column[0];
      double reach = 0;
      for (double x : column) reach = Math.max(reach, Math.abs(x - centre));
      noise.normals(column, column.length);
      Columns.affine(
          reach > 0 ? Math.min(3 * reach, 1e9) : 1, column, centre, column, column.length);
    }
  }

  @Override
  public List<NoiseFree> noiseFree() {
    return noiseFree;
  }

  /** Noise reaches a variable directly, or through any variable that it depends on. */
  private static List<NoiseFree> findNoiseFree(Plant plant, TruePlant truth) {
    List<String> names = plant.states().variables();
    Set<String> noisy = new HashSet<>();
    for (int before = -1; before < noisy.size(); ) {
      before = noisy.size();
      for (int v = 0; v < names.size(); v++) {
        int variable = v;
        if (plant.addsNoise(v) || noisy.stream().anyMatch(name -> plant.dependsOn(variable, name)))
          noisy.add(names.get(v));
      }
    }
    if (noisy.size() == names.size()) return List.of();
    boolean[] discrete = truth.discreteVariables();
    List<NoiseFree> found = new ArrayList<>();
    for (int v = 0; v < names.size(); v++) {
      if (discrete[v] || noisy.contains(names.get(v))) continue;
      found.add(new NoiseFree(v, names.get(v), plant.keepsMean(v)));
    }
    return List.copyOf(found);
  }

  @Override
  public RuntimeException undefined(int t) {
    return Filters.undefined(scenario, t);
  }

  @Override
  public ParticleModel copy() {
    return new ScenarioModel(scenario, start, anywhere, dynamics.copy(), noiseFree);
  }
}
