package dev.formiga.cli.fleet;

import dev.formiga.agent.Agents;
import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.cli.lines.ActionLines;
import dev.formiga.cli.lines.ActionOutput;
import dev.formiga.cli.lines.StateLines;
import dev.formiga.cli.options.ConnectionOptions;
import dev.formiga.cli.release.AgentReleaseOptions;
import dev.formiga.control.io.InputException;
import dev.formiga.runtime.Agent;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.SafeReason;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    description = {
      "Runs agents on one connection, and prints each action as a line of JSON.",
      "An agent that is its own plant reads its state as JSON lines on standard input."
    },
    footer = "  formiga agent --controller dosing.fpc --fleet plant7 --count 200")
final class AgentCommand implements Callable<Integer> {
  private static final int MAX_COUNT = 100_000;
  private static final long POLL_MILLIS = 250;

  @SuppressWarnings("NullAway.Init")
  @Spec
  private CommandSpec command;

  @Option(
      names = "--controller",
      paramLabel = "FILE.fpc",
      description =
          "The controller. With none, it takes releases if given --trust, or else follows a broadcaster that sends the law.")
  private @Nullable Path controllerFile;

  @Option(
      names = "--id",
      paramLabel = "ID",
      description =
          "Its name; several are ID-0, ID-1 and so on. Default: the user name, the certificate's name, or a random one.")
  private @Nullable String givenId;

  @Option(names = "--count", paramLabel = "N", description = "How many agents. Default: 1.")
  private int count = 1;

  @Option(names = "--publish", description = "Also publish the lines, on the fleet's action topic.")
  private boolean publish;

  @Mixin private final AgentOptions agentOptions = new AgentOptions();
  @Mixin private final AgentReleaseOptions releases = new AgentReleaseOptions();
  @Mixin private final ConnectionOptions connection = new ConnectionOptions();

  @Override
  public Integer call() throws IOException {
    if (count < 1 || count > MAX_COUNT)
      throw new InputException(
          "--count", count + " is out of range", "Give one from 1 to " + MAX_COUNT);
    LinkOptions options = connection.options();
    String id = connection.id(givenId);
    Receiver receiver = agentOptions.receiver(controllerFile, releases.takesReleases());
    try (Lifetime lifetime = new Lifetime();
        releases;
        // Published lines can fill an uplink, and must not delay the probes that vouch for frames.
        Link actions = publish ? Link.open(options) : null;
        Link link = Link.open(options);
        ActionOutput output = ActionOutput.standard(receiver);
        Agents agents = new Agents(link, receiver)) {
      StateLines states = new StateLines(receiver, command.commandLine().getErr());
      ActionLines lines = new ActionLines(output::write, actions);
      for (int i = 0; i < count; i++) add(agents, count == 1 ? id : id + "-" + i, states, lines);
      releases.start(link, id, agents, output::isStalled, agentOptions::checkRelease);
      if (controllerFile == null && !releases.takesReleases()) agents.followOutlines();
      agents.afterEachRound(lines::flush).start();
      states.follow(System.in);
      return supervise(lifetime, agents, output);
    }
  }

  /**
   * Waits for a signal or a failure, and meanwhile holds the agents in their safe action whenever
   * their lines go unread.
   */
  private int supervise(Lifetime lifetime, Agents agents, ActionOutput output) {
    boolean stalled = false;
    while (lifetime.continuesAfter(POLL_MILLIS)) {
      if (!agents.isAlive() || output.isBroken()) return ExitCode.SOFTWARE;
      if (stalled == output.isStalled()) continue;
      stalled = !stalled;
      agents.receiver().suspend(stalled ? SafeReason.CONSUMER_STALLED : null);
      String message =
          stalled
              ? "The actions are not being read, so the agents stay safe until they are."
              : "The actions are being read again.";
      command.commandLine().getErr().println(message);
    }
    return 0;
  }

  private void add(Agents agents, String name, StateLines states, ActionLines lines) {
    // An agent is made from its sensor and its actuator, and they ask it for its controller.
    AtomicReference<Agent> agent = new AtomicReference<>();
    agent.set(
        agents.add(
            states.sensor(name, agent::get),
            lines.actuator(name, agent::get),
            agentOptions.random(name)));
  }
}
