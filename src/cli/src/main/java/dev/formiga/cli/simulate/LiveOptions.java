package dev.formiga.cli.simulate;

import dev.formiga.agent.link.LinkOptions;
import dev.formiga.cli.options.Arguments;
import dev.formiga.cli.options.ConnectionOptions;
import dev.formiga.cli.output.ProgressDisplay;
import dev.formiga.control.io.InputException;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.fleet.broker.EmbeddedBroker;
import dev.formiga.simulator.LiveTrial;
import dev.formiga.simulator.Recording;
import dev.formiga.simulator.Trial;
import java.io.IOException;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** A mixin for the options that run a trial in real time. */
final class LiveOptions {
  @Option(
      names = "--live",
      order = 40,
      description = "Make one run in real time over MQTT. Default broker: an embedded one.")
  private boolean live;

  @Option(
      names = "--plant-only",
      order = 41,
      description =
          "Play only the plant, for a broadcaster with --simulated and agents with --simulated --publish.")
  private boolean plantOnly;

  @Option(
      names = "--rate",
      order = 42,
      paramLabel = "HZ",
      description = "Steps a second with --live, if there is no period. Default: 10.")
  private @Nullable Double rate;

  @ArgGroup(exclusive = false, order = 43)
  private @Nullable ConnectionOptions connection;

  boolean isOn() {
    return live || plantOnly;
  }

  /** Checks the options, and gives a scenario with no period the one that they ask for. */
  ScenarioFile apply(ScenarioFile yaml) {
    if (connection != null && !isOn())
      throw new InputException(
          "--fleet", "a trial in virtual time uses no broker", "Add --live or --plant-only");
    if (plantOnly && connection == null)
      throw new InputException(
          "--plant-only", "the plant needs a fleet to play for", "Add --broker and --fleet");
    if (rate == null) return yaml;
    if (!live || plantOnly)
      throw new InputException(
          "--rate", "only --live has a broadcaster of its own in real time", "Leave it out");
    String period = Double.toString(1 / Arguments.rate(rate));
    return yaml.has("period") ? yaml : yaml.with("period", period);
  }

  Recording run(Trial trial, ProgressDisplay display, PrintWriter err)
      throws IOException, InterruptedException {
    LiveTrial run = new LiveTrial(trial, Arguments.rate(rate));
    LiveTrial.Observer progress = (t, state, target, action) -> display.report(t, trial.steps());
    if (connection == null) {
      try (EmbeddedBroker broker = EmbeddedBroker.start(0)) {
        return run.run(LinkOptions.of("trial", broker.url()), progress);
      }
    }
    if (!plantOnly) return run.run(connection.options(), progress);
    err.println(
        "The plant waits for step 0 of the simulated fleet's broadcaster.\n"
            + "  Start that with --simulated, and its agents with --simulated --publish.");
    return run.playPlant(connection.options(), progress);
  }
}
