package dev.formiga.simulator;

import dev.formiga.control.plant.Gaussian;
import dev.formiga.control.scenario.Distribution;
import dev.formiga.control.scenario.Ideals;
import dev.formiga.control.synthesis.PerStep;
import dev.formiga.runtime.space.NamedSpace;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Where the scenario wants the state to be at each step from 1 on. */
final class Aims {
  /**
   * An ideal at one step.
   *
   * @param chances S over a finite plant's members; empty for a linear plant
   * @param mean of each variable
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Aim(double[] chances, double[] mean) {}

  private final World world;
  private final @Nullable PerStep<Aim> aims;

  Aims(World world) {
    this.world = world;
    Ideals ideals = world.scenario.ideals();
    Distribution listed =
        ideals instanceof Ideals.Finite finite && !finite.conditional() ? finite.state() : null;
    Gaussian normal = ideals instanceof Ideals.Linear linear ? linear.state() : null;
    if (listed != null) {
      aims = new PerStep<>(listed.uses("t"), t -> aim(world, listed, t));
    } else {
      aims =
          normal == null
              ? null
              : new PerStep<>(
                  false, t -> new Aim(new double[0], normal.mean().getDDRM().getData()));
    }
  }

  /** Whether the ideal says anything of a variable. */
  boolean concern(int variable) {
    if (!(world.scenario.ideals() instanceof Ideals.Finite finite)
        || world.states instanceof NamedSpace) return exist();
    Distribution ideal = finite.state();
    return exist() && ideal != null && ideal.concerns(variable);
  }

  /** False if there is no ideal, or if it depends on the step before. */
  boolean exist() {
    return aims != null;
  }

  @Nullable Aim at(int t) {
    return aims == null || t == 0 ? null : aims.at(world.tick(t - 1) + 1);
  }

  private static Aim aim(World world, Distribution ideal, int t) {
    double[] chances = ideal.logProbabilitiesAt(t);
    Arrays.setAll(chances, x -> Math.exp(chances[x]));
    return new Aim(chances, world.states.mean(chances));
  }
}
