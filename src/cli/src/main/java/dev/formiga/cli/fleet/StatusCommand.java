package dev.formiga.cli.fleet;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.agent.status.Vitals;
import dev.formiga.cli.options.ConnectionOptions;
import dev.formiga.cli.output.Output;
import dev.formiga.fleet.status.ConnectionStatus;
import dev.formiga.fleet.status.FleetStatus;
import dev.formiga.fleet.status.MqttStatusPoll;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Says who in a fleet runs what.", footer = "  formiga status --fleet ward")
final class StatusCommand implements Callable<Integer> {
  private static final int MOST_LINES = 10;

  @Option(names = "--each", description = "List every connection.")
  private boolean each;

  @Mixin private final ConnectionOptions connection = new ConnectionOptions();
  @Mixin private final Output print = new Output();

  @Override
  public Integer call() throws IOException, InterruptedException {
    FleetStatus tally;
    try (Link link = connection.connect()) {
      tally = new MqttStatusPoll(link).poll();
    }
    List<ConnectionStatus> broadcasters =
        tally.connections().stream().filter(ConnectionStatus::isBroadcaster).toList();
    List<ConnectionStatus> troubled =
        tally.connections().stream().filter(m -> !problem(m).isEmpty()).toList();
    long bare = tally.agents(member -> member.runs(""));
    long fetching = tally.agents(member -> member.report().updateStatus().fetched() >= 0);

    Map<String, Object> result = new LinkedHashMap<>();
    result.put("agents", tally.agents());
    result.put("safe", tally.safe());
    result.put("connections", tally.connections().size() - broadcasters.size());
    result.put("controllers", tally.controllers());
    result.put("no_controller", bare);
    result.put("staged", tally.staged());
    result.put("fetching", fetching);
    result.put("broadcasters", describe(broadcasters));
    result.put("clashes", tally.clashes());
    result.put("problems", describe(troubled));
    if (each) result.put("members", describe(tally.connections()));
    print.json(result);

    print.line("Agents that answered: %d, of them safe: %d.", tally.agents(), tally.safe());
    tally.controllers().forEach((digest, agents) -> print.line("%8d run %s", agents, digest));
    tally.staged().forEach((digest, agents) -> print.line("%8d have staged %s", agents, digest));
    if (bare > 0) print.line("%8d have no controller", bare);
    if (fetching > 0) print.line("%8d are fetching a release", fetching);
    (each ? tally.connections() : broadcasters).forEach(this::list);
    for (String id : tally.clashes()) print.line("Id clash: two agents have the id \"%s\".", id);
    troubled.stream().limit(MOST_LINES).forEach(m -> print.line("%s: %s", m.id(), problem(m)));
    if (troubled.size() > MOST_LINES) {
      print.line("%d more have problems, which --json lists.", troubled.size() - MOST_LINES);
    }
    if (!tally.connections().isEmpty()) return 0;
    print
        .err()
        .println("No broadcaster and no agent answered. Check the fleet's name and its broker.");
    return ExitCode.SOFTWARE;
  }

  private void list(ConnectionStatus member) {
    Vitals vitals = member.report().vitals();
    String who =
        member.isBroadcaster() ? "broadcaster" : vitals.safe() + " of " + vitals.agents() + " safe";
    print.line(
        "%s (%s) runs %s%s",
        member.id(),
        who,
        member.runs("") ? "nothing" : vitals.controller(),
        member.staged().isEmpty() ? "" : ", and has staged " + member.staged());
  }

  private static String problem(ConnectionStatus member) {
    return member.report().updateStatus().problem();
  }

  private static List<Map<String, Object>> describe(List<ConnectionStatus> members) {
    return members.stream().map(StatusCommand::describe).toList();
  }

  private static Map<String, Object> describe(ConnectionStatus member) {
    Vitals vitals = member.report().vitals();
    UpdateStatus standing = member.report().updateStatus();
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("id", member.id());
    fields.put("agents", vitals.agents());
    fields.put("safe", vitals.safe());
    fields.put("controller", vitals.controller());
    fields.put("staged", member.staged());
    fields.put("release", standing.release());
    fields.put("missed", vitals.missed());
    if (vitals.frameAge() >= 0) fields.put("frame_age", vitals.frameAge() / 1e3);
    fields.put("problem", standing.problem());
    return fields;
  }
}
