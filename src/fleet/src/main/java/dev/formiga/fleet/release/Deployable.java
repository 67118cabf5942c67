package dev.formiga.fleet.release;

import dev.formiga.control.io.InputException;
import dev.formiga.runtime.Controller;
import java.io.IOException;
import java.nio.file.Path;

/** Opens controller files for a real fleet. */
public final class Deployable {
  private Deployable() {}

  /** Loads a controller, and refuses one that may not run live. */
  public static Controller load(Path file) throws IOException {
    Controller controller = Controller.load(file);
    if (controller.hasSafeAction()) return controller;
    throw new InputException(
        file.toString(),
        "the controller has no safe action, so it may not run live",
        "Add safe_action to the scenario and synthesize again");
  }
}
