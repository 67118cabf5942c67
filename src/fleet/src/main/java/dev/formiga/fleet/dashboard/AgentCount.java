package dev.formiga.fleet.dashboard;

import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.fleet.status.ConnectionStatus;
import dev.formiga.fleet.status.FleetStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;

/**
 * The sums of one roll call, which are taken once however often they are shown.
 *
 * @param began when the call went out, in nanoseconds
 * @param ended when the last answer was awaited
 * @param classes by name, with the whole fleet under the empty name
 * @param withoutController the agents that have no controller at all
 * @param refusals what connections say of a release that they will not run, by their ids
 * @param problems what else connections report, by their ids
 */
record AgentCount(
    long began,
    long ended,
    Map<String, ClassCount> classes,
    Map<String, Long> running,
    Map<String, Long> staged,
    Map<String, Long> refused,
    long withoutController,
    long fetching,
    DeviceCount devices,
    long broadcasters,
    double missedSteps,
    SortedSet<String> clashes,
    Map<String, String> refusals,
    Map<String, String> problems) {
  /** The agents of a class that answered, and those of them that take the safe action. */
  record ClassCount(long alive, long safe) {
    static final ClassCount NONE = new ClassCount(0, 0);
  }

  static AgentCount of(FleetStatus status, long began, long ended) {
    Map<String, ClassCount> classes = new TreeMap<>();
    classes.put("", new ClassCount(status.agents(), status.safe()));
    status
        .byClass()
        .forEach((name, part) -> classes.put(name, new ClassCount(part.agents(), part.safe())));
    List<ConnectionStatus> connections = status.connections();
    Map<String, String> refusals = new TreeMap<>();
    Map<String, String> problems = new TreeMap<>();
    for (ConnectionStatus connection : connections) {
      UpdateStatus update = connection.report().updateStatus();
      if (!update.problem().isEmpty())
        (update.refused() > 0 ? refusals : problems).put(connection.id(), update.problem());
    }
    Map<String, Long> refused = status.refused();
    Map<String, Long> staged = new HashMap<>(status.staged());
    staged.keySet().removeAll(refused.keySet());
    return new AgentCount(
        began,
        ended,
        classes,
        status.controllers(),
        staged,
        refused,
        status.withoutController(),
        status.fetching(),
        new DeviceCount(status.devices()),
        connections.stream().filter(ConnectionStatus::isBroadcaster).count(),
        connections.stream().mapToDouble(connection -> connection.report().vitals().missed()).sum(),
        status.clashes(),
        refusals,
        problems);
  }

  /** The count of a class, or under the empty name that of the whole fleet. */
  ClassCount ofClass(String name) {
    return classes.getOrDefault(name, ClassCount.NONE);
  }
}
