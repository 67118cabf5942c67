package dev.formiga.cli.fleet;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.release.SigningKey;
import dev.formiga.cli.options.ConnectionOptions;
import dev.formiga.cli.output.Output;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.fleet.planner.PlannerNode;
import dev.formiga.fleet.planner.PlannerStatus;
import dev.formiga.fleet.release.BrokerPlanReleases;
import dev.formiga.simulator.PlanTrial;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Keeps a fleet's plan fresh: designs, simulates, and deploys each that is a go.",
    footer = "  formiga replan heat-pumps.yaml --key street.key --fleet street")
final class ReplanCommand implements Callable<Integer> {
  private static final long POLL_MILLIS = 100;

  @SuppressWarnings("NullAway.Init")
  @Parameters(
      paramLabel = "SCENARIO",
      description = "A scenario with replan. It and its files are read again for each plan.")
  private Path file;

  @SuppressWarnings("NullAway.Init")
  @Option(
      names = "--key",
      required = true,
      paramLabel = "NAME.key",
      description = "The private key that signs the releases.")
  private Path keyFile;

  @Mixin private final ConnectionOptions connection = new ConnectionOptions();
  @Mixin private final Output print = new Output();

  @Override
  public Integer call() throws IOException {
    var unused = ScenarioFile.read(file).replanTiming();
    SigningKey key = SigningKey.load(keyFile);
    try (Lifetime lifetime = new Lifetime();
        Link link = connection.open();
        Link files = connection.open();
        PlannerNode planner =
            new PlannerNode(link, file, PlanTrial::objection, new BrokerPlanReleases(files, key))) {
      String logged = "";
      while (lifetime.continuesAfter(POLL_MILLIS)) {
        String now =
            planner.standsBy()
                ? "Another planner is running, so this one stands by."
                : planner.status().describe();
        if (!now.equals(logged)) print.warn(now);
        logged = now;
      }
      PlannerStatus last = planner.status();
      print.json(last.fields());
      print.line("%d plans released, %d failed or late", last.plans(), last.failures());
      return 0;
    }
  }
}
