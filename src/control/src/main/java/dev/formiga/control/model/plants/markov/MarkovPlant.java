package dev.formiga.control.model.plants.markov;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.model.FiniteDynamics;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.OperatingConditions;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;

/** A controlled Markov chain with listed transitions. */
public record MarkovPlant(NamedSpace states, Space actions, Kernel transitions)
    implements FinitePlant {

  @Override
  public Kernel kernel(int t) {
    return transitions;
  }

  /** Rows with more entries than this are faster to search than to scan. */
  private static final int LONG_ROW = 32;

  @Override
  public Dynamics dynamics(OperatingConditions conditions) {
    return transitions.rowSize() > LONG_ROW
        ? new FiniteDynamics(this, CachedRowSampler.sharingCache(transitions))
        : FinitePlant.super.dynamics(conditions);
  }

  @Override
  public String type() {
    return "markov";
  }
}
