package dev.formiga.fleet.status;

import dev.formiga.agent.status.StatusReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Collects reports, the newest of each process, in bounded memory. Any thread may call it. */
final class StatusCollector {
  static final int MAX_CONNECTIONS = 100_000;

  private static final Pattern PRINTABLE = Pattern.compile("\\P{C}{1,128}");

  private record ReceivedReport(StatusReport report, long heard) {}

  private final Map<String, List<ReceivedReport>> byId = new TreeMap<>();
  private int size;

  /** Takes a message from an id's topic, at a time in milliseconds. Any but a report is skipped. */
  synchronized void onReport(String id, byte[] message, long now) {
    StatusReport report = StatusReport.decode(message);
    if (report == null || size == MAX_CONNECTIONS || !PRINTABLE.matcher(id).matches()) return;
    List<ReceivedReport> entries = byId.computeIfAbsent(id, key -> new ArrayList<>(1));
    size -= entries.size();
    // A process last heard before this one began was restarted. Any other is a second of that id.
    entries.removeIf(
        old ->
            old.report.instance().equals(report.instance()) || old.heard < now - report.uptime());
    entries.add(new ReceivedReport(report, now));
    size += entries.size();
  }

  synchronized int size() {
    return size;
  }

  synchronized FleetStatus status() {
    List<ConnectionStatus> connections = new ArrayList<>();
    byId.forEach(
        (id, entries) -> entries.forEach(e -> connections.add(new ConnectionStatus(id, e.report))));
    return new FleetStatus(connections);
  }
}
