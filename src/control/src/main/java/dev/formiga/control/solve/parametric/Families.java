package dev.formiga.control.solve.parametric;

import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.Family;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solver;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.Projection;
import dev.formiga.runtime.law.DiscretizedLaw;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The method for each family of laws. */
public final class Families {

  private Families() {}

  /**
   * The projection that restricts each state alone, to bounds or a mixture. It is free for any
   * other family.
   */
  public static Projection projection(Scenario scenario) {
    BlockedMoves blocked = scenario.plant().blockedMoves();
    if (scenario.family() instanceof Family.Bounds bounds)
      return new BoundsProjection(bounds, blocked);
    if (scenario.family() instanceof Family.Mixture mixture)
      return new MixtureProjection(scenario, mixture, blocked);
    return Projection.FREE;
  }

  /** The solver for a {@link Family.Featured} family on a finite plant. */
  public static Solver featureSolver(FiniteMdp mdp) {
    return new FeatureSolver(
        mdp, (Family.Featured) mdp.scenario().family(), AcceleratedDescent.MAX_PASSES);
  }

  /** The solver for a Gaussian family on a linear plant, given that for laws in the state. */
  public static Solver linearFeatureSolver(Scenario scenario, Solver inState) {
    return new LinearFeatures(scenario, inState, ((Family.Featured) scenario.family()).features());
  }

  /**
   * A law as a finite design model sees it: a Gaussian action is split linearly between the
   * neighbouring points of its grid. Any other law is returned as it is.
   */
  public static Law onGrid(Law given) {
    return onGrid(given, 1);
  }

  /** The same, on a grid that divides each spacing of a Gaussian action into so many parts. */
  public static Law onGrid(Law given, int parts) {
    return given.accept(
        new Law.Visitor<Law, RuntimeException>() {
          @Override
          public Law finite(FiniteLaw law) {
            return law;
          }

          @Override
          public Law gaussian(GaussianLaw law) {
            if (law.actions().size() == 0) return law;
            return new DiscretizedLaw(parts == 1 ? law : refined(law, parts), GridSampler::new);
          }
        });
  }

  private static GaussianLaw refined(GaussianLaw law, int parts) {
    List<Axis> axes = new ArrayList<>();
    for (Axis axis : ((ProductSpace) law.actions()).axes()) {
      axes.add(
          axis.isPeriodic()
              ? Axis.periodic(axis.name(), axis.min(), axis.max(), axis.size() * parts)
              : Axis.range(axis.name(), axis.min(), axis.max(), (axis.size() - 1) * parts + 1));
    }
    List<double[]> blocks = new ArrayList<>();
    for (int step = 0; step < law.steps(); step++) {
      blocks.add(new double[law.block(step).remaining()]);
      law.block(step).get(blocks.get(step));
    }
    return new GaussianLaw(
        law.states(),
        new ProductSpace(axes),
        law.features().texts(),
        law.features().signals(),
        IntStream.range(0, law.steps()).toArray(),
        blocks);
  }
}
