package dev.formiga.cli.fleet;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.agent.status.Vitals;
import dev.formiga.cli.options.ConnectionOptions;
import dev.formiga.cli.output.Output;
import dev.formiga.fleet.gateway.DeviceCondition;
import dev.formiga.fleet.planner.PlannerListener;
import dev.formiga.fleet.planner.PlannerStatus;
import dev.formiga.fleet.status.ConnectionStatus;
import dev.formiga.fleet.status.FleetStatus;
import dev.formiga.fleet.status.RollCall;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Says who in a fleet runs what.", footer = "  formiga status --fleet ward")
final class StatusCommand implements Callable<Integer> {
  private static final int MAX_LINES = 10;

  @Option(names = "--each", description = "List every connection.")
  private boolean each;

  @Mixin private final ConnectionOptions connection = new ConnectionOptions();
  @Mixin private final Output print = new Output();

  @Override
  public Integer call() throws IOException, InterruptedException {
    FleetStatus status;
    Optional<PlannerStatus> planner;
    try (Link link = connection.connect();
        PlannerListener listener = new PlannerListener(link)) {
      status = new RollCall(link).poll();
      planner = listener.statusAfterRollCall();
    }
    List<ConnectionStatus> broadcasters =
        status.connections().stream().filter(ConnectionStatus::isBroadcaster).toList();
    List<ConnectionStatus> withProblems =
        status.connections().stream().filter(client -> !problem(client).isEmpty()).toList();
    long withoutController = status.withoutController();
    long fetching = status.fetching();

    Map<String, Object> result = new LinkedHashMap<>();
    result.put("agents", status.agents());
    result.put("safe", status.safe());
    result.put("connections", status.connections().size() - broadcasters.size());
    result.put("controllers", status.controllers());
    result.put("classes", classes(status));
    result.put("devices", status.devices());
    result.put("no_controller", withoutController);
    result.put("staged", status.staged());
    result.put("refused", status.refused());
    result.put("fetching", fetching);
    result.put("broadcasters", describe(broadcasters));
    result.put("clashes", status.clashes());
    result.put("problems", describe(withProblems));
    if (each) result.put("members", describe(status.connections()));
    planner.ifPresent(its -> result.put("planner", its.fields()));
    print.json(result);

    print.line("Agents that answered: %d, of them safe: %d.", status.agents(), status.safe());
    status
        .byClass()
        .forEach(
            (name, part) ->
                print.line(
                    "%8d are of the class %s, of them safe: %d", part.agents(), name, part.safe()));
    for (DeviceCondition condition : DeviceCondition.values()) {
      long devices = status.devices().getOrDefault(condition.key(), 0L);
      if (devices > 0) print.line("%8d devices %s", devices, condition.predicate());
    }
    status.controllers().forEach((digest, agents) -> print.line("%8d run %s", agents, digest));
    Map<String, Long> refused = status.refused();
    status
        .staged()
        .forEach(
            (digest, agents) ->
                print.line(
                    "%8d have staged %s%s",
                    agents,
                    digest,
                    refused.containsKey(digest) ? ", which a broadcaster refuses" : ""));
    if (withoutController > 0) print.line("%8d have no controller", withoutController);
    if (fetching > 0) print.line("%8d are fetching a release", fetching);
    (each ? status.connections() : broadcasters).forEach(this::list);
    for (String id : status.clashes()) print.line("Id clash: two agents have the id \"%s\".", id);
    withProblems.stream()
        .limit(MAX_LINES)
        .forEach(client -> print.line("%s: %s", client.id(), problem(client)));
    if (withProblems.size() > MAX_LINES) {
      print.line("%d more have problems, which --json lists.", withProblems.size() - MAX_LINES);
    }
    planner.ifPresent(its -> print.line("%s", its.describe()));
    if (!status.connections().isEmpty()) return 0;
    print.warn("No broadcaster and no agent answered. Check the fleet's name and its broker.");
    return ExitCode.SOFTWARE;
  }

  private static Map<String, Object> classes(FleetStatus status) {
    Map<String, Object> classes = new LinkedHashMap<>();
    status
        .byClass()
        .forEach(
            (name, part) ->
                classes.put(
                    name,
                    new TreeMap<>(
                        Map.of(
                            "agents",
                            part.agents(),
                            "safe",
                            part.safe(),
                            "controllers",
                            part.controllers()))));
    return classes;
  }

  private void list(ConnectionStatus client) {
    Vitals vitals = client.report().vitals();
    String who =
        client.isBroadcaster() ? "broadcaster" : vitals.safe() + " of " + vitals.agents() + " safe";
    print.line(
        "%s (%s) runs %s%s",
        client.id(),
        client.agentClass().isEmpty() ? who : client.agentClass() + ", " + who,
        client.runs("") ? "nothing" : vitals.controller(),
        client.staged().isEmpty() ? "" : ", and has staged " + client.staged());
  }

  private static String problem(ConnectionStatus client) {
    return client.report().updateStatus().problem();
  }

  private static List<Map<String, Object>> describe(List<ConnectionStatus> members) {
    return members.stream().map(StatusCommand::describe).toList();
  }

  private static Map<String, Object> describe(ConnectionStatus client) {
    Vitals vitals = client.report().vitals();
    UpdateStatus updateStatus = client.report().updateStatus();
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("id", client.id());
    if (!client.agentClass().isEmpty()) fields.put("class", client.agentClass());
    fields.put("agents", vitals.agents());
    fields.put("safe", vitals.safe());
    if (!vitals.devices().isEmpty()) fields.put("devices", vitals.devices());
    fields.put("controller", vitals.controller());
    fields.put("staged", client.staged());
    fields.put("release", updateStatus.release());
    fields.put("missed", vitals.missed());
    if (vitals.frameAge() >= 0) fields.put("frame_age", vitals.frameAge() / 1e3);
    fields.put("problem", updateStatus.problem());
    return fields;
  }
}
