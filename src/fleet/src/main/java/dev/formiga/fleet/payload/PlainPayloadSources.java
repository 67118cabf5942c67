package dev.formiga.fleet.payload;

import dev.formiga.runtime.Controller;

/** The kinds of guidance that need no model of the plant. */
public final class PlainPayloadSources {
  private PlainPayloadSources() {}

  /** The state as read for a shared plant, and the step alone for independent ones. */
  public static PayloadSource of(Controller controller) {
    return controller.swarm().shared()
        ? new StatePayloadSource(controller.states())
        : new ClockPayloadSource();
  }

  /** Sends the law at each state that {@code inner} would send. The actions must be finite. */
  public static PayloadSource sendingLaw(PayloadSource inner, Controller controller) {
    return new LawPayloadSource(inner, controller);
  }
}
