package dev.formiga.fleet.dashboard;

import dev.formiga.fleet.status.ConnectionStatus;
import dev.formiga.fleet.status.FleetStatus;
import dev.formiga.runtime.wire.Frame;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.jr.ob.JSON;

/** The latest frame, telemetry message and status poll of a fleet. Any thread may call it. */
final class DashboardState {
  private static final int LISTED = 12;
  private static final int MAX_DEPTH = 8;

  /** Nanoseconds for which a telemetry message is shown, beyond the wait that its size brings. */
  private static final long TELEMETRY_LIFE = 3_000_000_000L;

  private final LongSupplier clock;
  private final Frame incoming = new Frame();
  private final Frame frame = new Frame();
  private @Nullable Long frameTime;

  /** The longest time between two frames, since the last view that showed a new frame. */
  private long longestGap;

  private boolean viewed;
  private @Nullable Map<String, Object> telemetry;
  private long telemetryExpiry;
  private @Nullable Map<String, Object> agents;
  private long agentsTime;
  private String pollProblem = "";

  DashboardState(LongSupplier nanoseconds) {
    this.clock = nanoseconds;
  }

  /** Takes a live message from the frames' topic. A repeated frame does not count as a new one. */
  synchronized void onFrame(byte[] message) {
    if (!incoming.decode(message)) return;
    boolean sameSender = frameTime != null && incoming.sender() == frame.sender();
    if (sameSender
        && incoming.sequence() - frame.sequence() <= 0
        && incoming.kind() == frame.kind()) return;
    frame.copyFrom(incoming);
    long now = clock.getAsLong();
    if (frameTime != null) longestGap = Math.max(viewed ? 0 : longestGap, now - frameTime);
    viewed = false;
    frameTime = now;
  }

  synchronized void onTelemetry(byte[] message) {
    if (message.length > Telemetry.MAX_BYTES) return;
    try {
      telemetry = JSON.std.mapFrom(message);
      if (telemetry != null && !isShallow(telemetry, MAX_DEPTH)) telemetry = null;
      telemetryExpiry =
          clock.getAsLong()
              + TELEMETRY_LIFE
              + 1_000_000_000L * message.length / Telemetry.BYTES_A_SECOND;
    } catch (JacksonException e) {
      telemetry = null;
    }
  }

  /** A message that is nested almost to the JSON parser's limit would pass that limit in a view. */
  private static boolean isShallow(@Nullable Object value, int depth) {
    if (value instanceof Map<?, ?> map) return isShallow(map.values(), depth);
    if (!(value instanceof Collection<?> items)) return true;
    return depth > 0 && items.stream().allMatch(item -> isShallow(item, depth - 1));
  }

  void count(FleetStatus fleetStatus) {
    List<ConnectionStatus> connections = fleetStatus.connections();
    Map<String, Long> controllers = fleetStatus.controllers();
    Map<String, Object> summary =
        Map.of(
            "alive", fleetStatus.agents(),
            "safe", fleetStatus.safe(),
            "missed",
                connections.stream()
                    .mapToDouble(connection -> connection.report().vitals().missed())
                    .sum(),
            "broadcasters", connections.stream().filter(ConnectionStatus::isBroadcaster).count(),
            "versions", controllers.size(),
            "controllers", largest(controllers),
            "staged", largest(fleetStatus.staged()),
            "clashes", fleetStatus.clashes().stream().limit(LISTED).toList());
    synchronized (this) {
      agents = summary;
      agentsTime = clock.getAsLong();
      pollProblem = "";
    }
  }

  /** The last count is dropped, so that an old one is not taken for the present. */
  synchronized void failToCount(String problem) {
    agents = null;
    pollProblem = problem;
  }

  private static List<Map<String, Object>> largest(Map<String, Long> byDigest) {
    return byDigest.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(LISTED)
        .map(entry -> Map.<String, Object>of("digest", entry.getKey(), "agents", entry.getValue()))
        .toList();
  }

  /** What the page shows now. Ages are in seconds, and what was never heard is left out. */
  synchronized Map<String, Object> view() {
    long now = clock.getAsLong();
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("time", now / 1e9);
    if (frameTime != null) view.put("frame", describe((now - frameTime) / 1e9));
    if (telemetry != null && now - telemetryExpiry < 0) view.put("bulletin", telemetry);
    view.put("rollProblem", pollProblem);
    if (agents != null) {
      view.put("agents", agents);
      view.put("agentsAge", (now - agentsTime) / 1e9);
    }
    viewed = true;
    return view;
  }

  private Map<String, Object> describe(double age) {
    Map<String, Object> data = new LinkedHashMap<>();
    data.put("kind", frame.kind().name());
    data.put("step", frame.step());
    data.put("period", frame.period() / 1e9);
    data.put("digest", HexFormat.of().toHexDigits(frame.digest()));
    data.put("age", age);
    data.put("gap", Math.max(age, longestGap / 1e9));
    if (frame.kind() == Frame.Kind.TILT) data.put("zeta", frame.zeta());
    if (frame.kind() == Frame.Kind.LAW) {
      double[] probabilities =
          IntStream.rangeClosed(0, frame.count()).mapToDouble(frame::probability).toArray();
      data.put("chances", probabilities);
    }
    return data;
  }
}
