package dev.formiga.control.model.plants.markov;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.FiniteDynamics;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.OperatingConditions;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;

/** A controlled Markov chain with listed transitions. */
public record MarkovPlant(NamedSpace states, Space actions, Kernel transitions)
    implements FinitePlant {
  /** Rows with more entries than this are faster to search than to scan. */
  private static final int LONG_ROW = 32;

  /** Checks that the kernel has the plant's numbers of states and actions. */
  public MarkovPlant {
    if (transitions.states() != states.size() || transitions.actions() != actions.size())
      throw Location.inCode("plant")
          .error(
              "the kernel has "
                  + transitions.states()
                  + " states and "
                  + transitions.actions()
                  + " actions",
              "Give one for " + states.size() + " states and " + actions.size() + " actions");
  }

  @Override
  public Kernel kernel(int t) {
    return transitions;
  }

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
