package dev.formiga.cli.fleet;

import dev.formiga.cli.options.Arguments;
import dev.formiga.cli.options.ClassOption;
import dev.formiga.control.io.InputException;
import dev.formiga.fleet.release.Deployable;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.RandomStreams;
import dev.formiga.runtime.Receiver;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A mixin for the commands that run agents on a fleet's frames. */
final class AgentOptions {
  @Option(
      names = "--seed",
      paramLabel = "S",
      description = "Draw the same numbers again, for the same id. Default: new ones.")
  private @Nullable Long seed;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description =
          "Go safe after this long with no fresh frame or state. Default: three periods, and at least 0.1.")
  private @Nullable Double timeout;

  @Mixin private final ClassOption agentClass = new ClassOption();

  /** The random stream of the agent with an id. */
  RandomGenerator random(String id) {
    return seed == null ? RandomStreams.distinct(id) : RandomStreams.replay(seed, id);
  }

  /** Throws {@link IllegalArgumentException} at a release that these options do not suit. */
  void checkRelease(Controller controller) {
    if (outlastsTimeout(controller)) {
      throw new IllegalArgumentException("its period is no shorter than this agent's --timeout");
    }
  }

  private boolean outlastsTimeout(Controller controller) {
    return timeout != null && timeout <= controller.schedule().period();
  }

  Receiver receiver(@Nullable Path controllerFile, boolean takesReleases) throws IOException {
    Duration frameTimeout = Arguments.seconds("--timeout", timeout);
    Controller controller =
        controllerFile == null ? null : agentClass.required(Deployable.load(controllerFile));
    if (controller == null && !takesReleases && !agentClass.name().isEmpty())
      throw new InputException(
          "--class",
          "an agent of a class needs its own law",
          "Add --controller, or --trust to take releases");
    if (controller != null && outlastsTimeout(controller)) {
      throw new InputException(
          "--timeout",
          "it would run out between any two frames",
          "Give more than the period, " + controller.schedule().period() + " s");
    }
    return new Receiver(controller, agentClass.name(), System::nanoTime, frameTimeout);
  }
}
