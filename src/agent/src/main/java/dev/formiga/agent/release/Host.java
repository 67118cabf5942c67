package dev.formiga.agent.release;

import dev.formiga.runtime.Controller;
import org.jspecify.annotations.Nullable;

/**
 * Runs the controllers that releases bring. It stands for a group of agents, or for a broadcaster.
 */
public interface Host {
  /**
   * Checks a controller before it is accepted.
   *
   * @throws IllegalArgumentException with the cause, if it cannot be run here
   */
  void check(Controller controller);

  /** Checks a controller that is only on trial. */
  default void checkTrial(Controller controller) {
    check(controller);
  }

  /** Resumes the controller that was in use when the process last ended. It is called first. */
  void resume(Controller controller);

  /** Resumes a controller that frames had named. It is called in place of {@link #resume}. */
  default void resumeFollowed(Controller controller) {
    resume(controller);
  }

  /**
   * Holds the newest release's controller ready.
   *
   * @return false to be asked again shortly
   */
  boolean stage(Controller controller);

  /** The prefix of a digest that frames name and the host does not hold, or 0. */
  default long lacking() {
    return 0;
  }

  /** Holds an earlier release's controller, which was {@link #lacking}. */
  default void holdEarlier(Controller controller) {}

  /** The controller that frames last named, if they have named one that it holds. */
  default @Nullable Controller followed() {
    return null;
  }

  /** The controller in use, if any. */
  @Nullable Controller running();
}
