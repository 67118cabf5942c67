package dev.formiga.agent.release;

import dev.formiga.runtime.Controller;
import org.jspecify.annotations.Nullable;

/** What runs the controllers that releases bring: agents, or a broadcaster. */
public interface Host {
  /**
   * Looks at a controller before it is accepted.
   *
   * @throws IllegalArgumentException with the cause, if it cannot be run here
   */
  void check(Controller controller);

  /** Takes up the controller that was in use when the process last ended. It is called first. */
  void resume(Controller controller);

  /**
   * Holds a controller ready, in place of any staged before.
   *
   * @return false to be asked again shortly
   */
  boolean stage(Controller controller);

  /** The controller in use, if any. */
  @Nullable Controller running();
}
