package dev.formiga.cli;

import dev.formiga.control.io.InputException;
import dev.formiga.runtime.Controller;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Checks that agents and broadcasters both make of their options. */
final class Live {
  private static final double LONGEST_SECONDS = 86_400;

  private Live() {}

  /** Loads a controller that may run live. */
  static Controller controller(Path file) throws IOException {
    Controller controller = Controller.load(file);
    if (!controller.hasSafeAction()) {
      throw new InputException(
          file.toString(),
          "the controller has no safe action, so it may not run live",
          "Add safe_action to the scenario and synthesize again");
    }
    return controller;
  }

  /** An option in seconds, or zero if it was not given. */
  static Duration seconds(String option, @Nullable Double seconds) {
    if (seconds == null) return Duration.ZERO;
    if (!(seconds >= 0.001 && seconds <= LONGEST_SECONDS)) {
      throw new InputException(
          option, seconds + " is out of range", "Give seconds, from 0.001 to 86400");
    }
    return Duration.ofNanos(Math.round(seconds * 1e9));
  }
}
