package dev.formiga.control.model.plants.markov;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.FiniteDynamics;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.OperatingConditions;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.util.Map;

/**
 * A controlled Markov chain with listed transitions.
 *
 * @param scope what the names in the scenario's expressions mean
 */
@SuppressWarnings("exports") // Only Formiga's own modules read a scope.
public record MarkovPlant(NamedSpace states, Space actions, Kernel transitions, Scope scope)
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

  /** A chain with no signals. */
  public MarkovPlant(NamedSpace states, Space actions, Kernel transitions) {
    this(states, actions, transitions, Scope.of(states, actions, Map.of()));
  }

  @Override
  public MarkovPlant withScope(Scope other) {
    return new MarkovPlant(states, actions, transitions, other);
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
