package dev.formiga.control.family;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.geometry.MixtureFamily;
import dev.formiga.control.scenario.Distribution;
import dev.formiga.control.scenario.Family;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.synthesis.Block;
import dev.formiga.control.synthesis.Projection;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The best blend of fixed behaviours at each state. One that risks a forbidden state gets 0. */
final class MixtureProjection implements Projection {
  private final Scenario scenario;
  private final List<Distribution> components;
  private final @Nullable MixtureFamily everywhere;

  MixtureProjection(Scenario scenario, Family.Mixture mixture) {
    this.scenario = scenario;
    this.components = mixture.components();
    Space states = scenario.plant().states();
    boolean varies =
        components.stream()
            .anyMatch(component -> states.variables().stream().anyMatch(component::uses));
    everywhere = varies ? null : new MixtureFamily(behaviours(scenario, components, 0));
  }

  /** The components at a state, without those that allow no action there. */
  static double[][] behaviours(Scenario scenario, List<Distribution> components, int state) {
    double[] point = scenario.plant().states().point(state);
    List<double[]> behaviours = new ArrayList<>();
    for (Distribution component : components) {
      double[] law = new double[scenario.plant().actions().size()];
      if (component.logProbabilities(point, law)) behaviours.add(law);
      Arrays.setAll(law, u -> Math.exp(law[u]));
    }
    return behaviours.toArray(new double[0][]);
  }

  @Override
  public void project(Block block) {
    double[] logs = new double[block.law.length];
    for (int i = 0; i < block.count(); i++) {
      for (int u = 0; u < logs.length; u++) logs[u] = block.law[u][i];
      MixtureFamily.Nearest nearest = nearest(block.first() + i, logs);
      block.least[i] = nearest.divergence();
      for (int u = 0; u < logs.length; u++) block.law[u][i] = nearest.point()[u];
    }
  }

  private MixtureFamily.Nearest nearest(int state, double[] logs) {
    try {
      if (everywhere != null) return everywhere.projectLog(logs);
      double[][] behaviours = behaviours(scenario, components, state);
      if (behaviours.length > 0) return new MixtureFamily(behaviours).projectLog(logs);
      return new MixtureFamily.Nearest(
          new double[0], new double[logs.length], Double.POSITIVE_INFINITY);
    } catch (ArithmeticException e) {
      throw new NotConvergedException(
          scenario.root().get("controller").place(),
          e.getMessage() + " at " + scenario.plant().states().name(state),
          "Remove components that are nearly alike");
    }
  }
}
