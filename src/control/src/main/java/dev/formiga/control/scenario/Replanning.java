package dev.formiga.control.scenario;

import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import java.util.function.LongFunction;

/** A scenario's {@code replan}: how often it is designed again, and what each design sees. */
public interface Replanning {
  /** The steps from one plan to the next. */
  int every();

  /** The scenario of the plan that takes over at a step. Its own steps count from there. */
  Scenario from(PlanStart start);

  /** The scenario of a whole run of so many steps, through which t runs on. */
  Scenario over(int steps);

  /** Whether it reads the scenario's file, and so cannot know of a change that code has made. */
  default boolean readsFile() {
    return false;
  }

  /** The refusal of a scenario that is to be designed again, and does not say how. */
  static InputException missing(Location scenario) {
    return scenario.error("the scenario has no \"replan\"", "Add it, as in replan: {every: 10}");
  }

  /**
   * The replanning of a scenario that is built in code.
   *
   * @param fromStep gives the scenario as it is from a step of the run on, with its own steps
   *     counted from there
   */
  static Replanning of(int every, LongFunction<Scenario> fromStep) {
    Checks.whole(Location.inCode("replan.every"), every, 1, Limits.HORIZON);
    return new Replanning() {
      @Override
      public int every() {
        return every;
      }

      @Override
      public Scenario from(PlanStart start) {
        return fromStep.apply(start.step()).toBuilder().takeOver(start).build();
      }

      @Override
      public Scenario over(int steps) {
        return fromStep.apply(0).toBuilder().horizon(steps).stop().build();
      }
    };
  }
}
