package dev.formiga.fleet.status;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The answers to one status poll, in the order of their ids. */
public record FleetStatus(List<ConnectionStatus> connections) {
  /** Copies the list. */
  public FleetStatus {
    connections = List.copyOf(connections);
  }

  /** The agents that are alive. */
  public long agents() {
    return agents(connection -> true);
  }

  /** The agents on the connections that pass a test. */
  public long agents(Predicate<ConnectionStatus> test) {
    return connections.stream().filter(test).mapToLong(ConnectionStatus::agents).sum();
  }

  /** The agents that are not following a law. */
  public long safe() {
    return connections.stream().mapToLong(connection -> connection.report().vitals().safe()).sum();
  }

  /** How many agents run each digest. Those with no controller are left out. */
  public Map<String, Long> controllers() {
    return agentsBy(connection -> connection.report().vitals().controller());
  }

  /** How many agents hold each digest ready. */
  public Map<String, Long> staged() {
    return agentsBy(ConnectionStatus::staged);
  }

  /** How many agents hold each digest ready in vain, because a broadcaster refuses its release. */
  public Map<String, Long> refused() {
    Set<Long> releases =
        connections.stream()
            .filter(ConnectionStatus::isBroadcaster)
            .map(connection -> connection.report().updateStatus().refused())
            .filter(number -> number > 0)
            .collect(Collectors.toSet());
    return agentsBy(
        connection ->
            releases.contains(connection.report().updateStatus().release())
                ? connection.staged()
                : "");
  }

  /** The agents that have no controller. */
  public long withoutController() {
    return agents(connection -> connection.runs(""));
  }

  /** The agents that are fetching a release. */
  public long fetching() {
    return agents(connection -> connection.report().updateStatus().fetched() >= 0);
  }

  /** The answers of each named class's agents, by that name. */
  public Map<String, FleetStatus> byClass() {
    return connections.stream()
        .filter(connection -> !connection.agentClass().isEmpty())
        .collect(
            Collectors.groupingBy(
                ConnectionStatus::agentClass,
                TreeMap::new,
                Collectors.collectingAndThen(Collectors.toList(), FleetStatus::new)));
  }

  /** How many of the gateways' devices are in each condition. It is empty with no gateway. */
  public Map<String, Long> devices() {
    Map<String, Long> counts = new TreeMap<>();
    for (ConnectionStatus connection : connections)
      connection.report().vitals().devices().forEach((name, n) -> counts.merge(name, n, Long::sum));
    return counts;
  }

  /** The ids that more than one process has. */
  public SortedSet<String> clashes() {
    Set<String> seen = new HashSet<>();
    SortedSet<String> twice = new TreeSet<>();
    for (ConnectionStatus connection : connections) {
      if (!seen.add(connection.id())) twice.add(connection.id());
    }
    return twice;
  }

  private Map<String, Long> agentsBy(Function<ConnectionStatus, String> digest) {
    Map<String, Long> counts = new TreeMap<>();
    for (ConnectionStatus connection : connections) {
      String key = digest.apply(connection);
      if (!key.isEmpty() && !connection.isBroadcaster()) {
        counts.merge(key, (long) connection.agents(), Long::sum);
      }
    }
    return counts;
  }
}
