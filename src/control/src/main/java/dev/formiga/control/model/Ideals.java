package dev.formiga.control.model;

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
   * @param state S; null if there is none, or if it is the plant itself
   * @param action C; null if there is none
   */
  record Normal(
      @Nullable NormalIdeal state, @Nullable NormalIdeal action, MultivariateNormal initial)
      implements Ideals {}

  /** These ideals for a plant with other values for its constants. Only the first state changes. */
  default Ideals withConstantsOf(Plant plant) {
    return this instanceof Finite finite && finite.initial != null
        ? finite.withInitial(finite.initial.withScope(plant.scope()))
        : this;
  }
}
