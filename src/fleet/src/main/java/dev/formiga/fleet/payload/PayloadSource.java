package dev.formiga.fleet.payload;

import dev.formiga.runtime.wire.Frame;
import org.jspecify.annotations.Nullable;

/**
 * Turns readings into the payload of each frame, for one controller and one run. One thread calls
 * it at a time.
 *
 * <p>The first step asked for may be any step, and later ones may leave gaps: a broadcaster
 * restarts, stands by, or overruns. Readings keep coming while no step is asked for, so they must
 * not pile up. Step 0 is asked for again each period until there is something to act on.
 */
public interface PayloadSource {
  /** Takes a reading. Returns false if it holds nothing of use, so that it counts as malformed. */
  boolean read(Reading reading);

  /** Takes a finite live reference value, which replaces the scenario's until the next. */
  default void reference(double value) {}

  /**
   * Puts a step's payload in the frame.
   *
   * @param step the step of the run, which {@code Schedule.lawStep} maps to the law's
   * @param staleBefore a reading whose {@link Reading#time} is below this is stale. With only stale
   *     readings, or none, a shared plant has nothing to act on
   * @return false if there is nothing to act on, which sends the agents to their safe action
   */
  boolean putPayload(long step, long staleBefore, Frame frame);

  /**
   * Takes over what the source of the run's last controller has learned, such as a filter's belief.
   * It is called at most once, before the first {@link #putPayload}, and only if that step directly
   * follows the other source's last. The other source is not used again.
   */
  default void continueFrom(PayloadSource previous) {}

  /**
   * The next step's number does not show how much time has passed, as after a pause or a jump of
   * the clock.
   */
  default void interrupt() {}

  /**
   * What a tracking fleet's reading should have been at the last step, in the reference's units, or
   * NaN if there is no reference.
   */
  default double lastReference() {
    return Double.NaN;
  }

  /**
   * Says in words why the last call of {@link #putPayload} had nothing to act on. It is null if
   * that call had something, or if all that it lacked was a fresh reading.
   */
  default @Nullable String problem() {
    return null;
  }

  /** What it believed at the last step, for display, or null if nothing. It may allocate. */
  default @Nullable Belief belief() {
    return null;
  }
}
