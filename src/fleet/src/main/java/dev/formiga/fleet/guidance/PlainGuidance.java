package dev.formiga.fleet.guidance;

import dev.formiga.runtime.Controller;

/** The kinds of guidance that need no model of the plant. */
public final class PlainGuidance {
  private PlainGuidance() {}

  /** The state as read for a shared plant, and the step alone for independent ones. */
  public static Guidance of(Controller controller) {
    return controller.swarm().shared()
        ? new StateGuidance(controller.states())
        : new ClockGuidance();
  }

  /** Sends the law at each state that {@code inner} would send. The actions must be finite. */
  public static Guidance sendingLaw(Guidance inner, Controller controller) {
    return new LawGuidance(inner, controller);
  }
}
