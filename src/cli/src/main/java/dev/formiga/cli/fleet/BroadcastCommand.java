package dev.formiga.cli.fleet;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.cli.options.Arguments;
import dev.formiga.cli.options.ConnectionOptions;
import dev.formiga.cli.output.Output;
import dev.formiga.cli.release.BroadcastReleaseOptions;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.fleet.broadcast.BroadcastTiming;
import dev.formiga.fleet.dashboard.TelemetryPublisher;
import dev.formiga.fleet.log.StepLog;
import dev.formiga.fleet.model.ControllerModels;
import dev.formiga.fleet.node.BroadcasterNode;
import dev.formiga.fleet.node.RunStore;
import dev.formiga.fleet.release.Deployable;
import dev.formiga.fleet.source.ControllerMatch;
import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.runtime.Controller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Sends a fleet one frame a step, or stands by while another broadcaster does.",
    footer = "  formiga broadcast config/dosing.yaml --controller dosing.fpc --fleet plant7")
final class BroadcastCommand implements Callable<Integer> {
  private static final long POLL_MILLIS = 200;

  enum Payload {
    STATE,
    LAW
  }

  @Parameters(
      paramLabel = "SCENARIO",
      arity = "0..1",
      description =
          "The scenario that the controller was designed from. Default: the model in the controller.")
  private @Nullable Path file;

  @SuppressWarnings("NullAway.Init")
  @Option(
      names = "--controller",
      paramLabel = "FILE.fpc",
      required = true,
      description = "The controller that the agents have.")
  private Path controllerFile;

  @Option(
      names = "--rate",
      paramLabel = "HZ",
      description =
          "Steps a second. Default: by the controller's period, with which it must agree.")
  private @Nullable Double rate;

  @Option(
      names = "--send",
      paramLabel = "state|law",
      description =
          "What frames carry for a shared plant. With law, agents need no controller. Default: state.")
  private Payload payload = Payload.STATE;

  @Option(
      names = "--stale",
      paramLabel = "SECONDS",
      description =
          "The age at which a reading is too old. Default: three periods, and at least 0.1.")
  private @Nullable Double stale;

  @Option(
      names = "--particles",
      paramLabel = "N",
      description =
          "Filter the readings with this many particles. Default: exactly, where that can be.")
  private @Nullable Integer particles;

  @Option(
      names = "--log",
      paramLabel = "FILE.csv",
      description = "Append a row for each step to this file, which report and filter can read.")
  private @Nullable Path log;

  @Mixin private final BroadcastReleaseOptions releases = new BroadcastReleaseOptions();
  @Mixin private final ConnectionOptions connection = new ConnectionOptions();
  @Mixin private final Output print = new Output();

  @Override
  public Integer call() throws IOException {
    LinkOptions options = connection.options();
    Controller controller = Deployable.load(controllerFile);
    Scenario scenario =
        file == null || isReplanned(file, controller) ? null : scenario(file, controller);
    BroadcastTiming real = timing(scenario, controller);
    BroadcastTiming timing = options.simulated() ? real.simulated() : real;
    ControllerModels models = models(scenario, controller);
    try (Lifetime lifetime = new Lifetime();
        releases;
        StepLog stepLog = log == null ? null : new StepLog(log, models::model);
        Link link = Link.open(options);
        BroadcasterNode node =
            new BroadcasterNode(link, controller, models::payloadSource, timing);
        TelemetryPublisher unusedTelemetry =
            new TelemetryPublisher(link, models::model, node.broadcaster()::snapshot)) {
      RunStore ofUser = RunStore.ofUser(options.qualifiedName());
      if (releases.state == null) {
        node.keepStateIn(ofUser);
      } else {
        Path folder = Files.createDirectories(releases.state);
        node.keepStateIn(new RunStore(folder, options.qualifiedName()));
        node.obeyHoldsIn(ofUser); // That is where the stop command saves them.
      }
      if (stepLog != null) stepLog.follow(node.broadcaster());
      releases.start(link, connection, node.broadcaster());
      node.start();
      StatusLogger logger = new StatusLogger(print);
      while (lifetime.continuesAfter(POLL_MILLIS)) {
        if (!node.isAlive()) return ExitCode.SOFTWARE;
        logger.logChanges(node.broadcaster().status());
      }
      logger.printTotals(node.broadcaster().status());
      return 0;
    }
  }

  /**
   * Whether the scenario has {@code replan}. Its files then change while the fleet runs, so it is
   * not compared with the controller.
   */
  private static boolean isReplanned(Path file, Controller controller) {
    return controller.origin() != null
        && new ErrorCollector().read(() -> ScenarioFile.read(file).has("replan"), false);
  }

  /** Reads the scenario, which must be the one that the controller was designed from. */
  private static Scenario scenario(Path file, Controller controller) {
    ErrorCollector errors = new ErrorCollector();
    Optional<Scenario> read = errors.read(() -> Optional.of(Scenario.load(file)), Optional.empty());
    if (read.isEmpty() && controller.origin() != null) {
      errors.add(
          new InputException(
              file.toString(),
              "the controller cannot be checked against this scenario",
              "Mend it, or leave it out: the controller holds all that a broadcaster needs"));
    }
    errors.throwIfAny();
    ControllerMatch.requireDesignedFrom(controller, read.orElseThrow());
    return read.orElseThrow();
  }

  private BroadcastTiming timing(@Nullable Scenario scenario, Controller controller) {
    double planned =
        scenario == null || controller.schedule().period() > 0 ? 0 : scenario.schedule().period();
    double hertz = rate != null ? Arguments.rate(rate) : planned > 0 ? 1 / planned : 0;
    BroadcastTiming timing =
        new BroadcastTiming(
            hertz, Arguments.seconds("--stale", stale), BroadcastTiming.NETWORK_RETAINED_WAIT);
    timing.period(controller);
    return timing;
  }

  private ControllerModels models(@Nullable Scenario scenario, Controller first) {
    ControllerModels models =
        new ControllerModels(
            scenario,
            new PayloadSourceFactory.Options(
                PayloadSourceFactory.SensorUse.FILTER,
                payload == Payload.LAW,
                true,
                Arguments.count("--particles", particles)));
    models.warmUp(first);
    return models;
  }
}
