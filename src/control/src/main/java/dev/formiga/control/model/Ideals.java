package dev.formiga.control.model;

import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.density.NormalIdeal;
import org.jspecify.annotations.Nullable;

/** A scenario's {@code ideal} and {@code initial}. */
public sealed interface Ideals {
  /**
   * For a finite plant, or for equations with no grid.
   *
   * @param state S, given the step before's variables, the action's, then t; null if there is none,
   *     or if it is the plant itself
   * @param action C, given the state's variables, then t
   * @param initial the distribution of x_0; null for the long-run distribution under C
   * @param conditional whether S names the step before or the action
   */
  record Finite(
      @Nullable Distribution state,
      Distribution action,
      @Nullable Distribution initial,
      boolean conditional)
      implements Ideals {
    /** These ideals with another distribution of x_0. */
    public Finite withInitial(@Nullable Distribution other) {
      return new Finite(state, action, other, conditional);
    }
  }

  /**
   * For a linear plant.
   *
   * @param state S at each step from 1 on; null if there is none, or if it is the plant itself
   * @param action C at each step; null if there is none
   */
  @SuppressWarnings("exports") // Only Formiga's own modules read the normals.
  record Normal(
      @Nullable PerStep<NormalIdeal> state,
      @Nullable PerStep<NormalIdeal> action,
      MultivariateNormal initial)
      implements Ideals {
    /** The ideal for the state at a step from 1 on, or null if there is none. */
    public @Nullable NormalIdeal stateAt(int t) {
      return state == null ? null : state.at(t);
    }

    /** The ideal for the action at a step, or null if there is none. */
    public @Nullable NormalIdeal actionAt(int t) {
      return action == null ? null : action.at(t);
    }

    /** Whether either ideal may differ from step to step. */
    public boolean changesWithTime() {
      return (state != null && state.varies()) || (action != null && action.varies());
    }
  }

  /** These ideals for a plant with other values for its constants. Only the first state changes. */
  default Ideals withConstantsOf(Plant plant) {
    return this instanceof Finite finite && finite.initial != null
        ? finite.withInitial(finite.initial.withScope(plant.scope()))
        : this;
  }
}
