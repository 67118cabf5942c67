package dev.formiga.fleet.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.formiga.fleet.page.PageData;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Server-sent events for any number of pages. A page that reads slowly skips views, so nothing
 * queues for it and nothing waits for it.
 */
final class EventStream {
  /** The views kept for a page that opens later. */
  static final int HISTORY = 480;

  private static final int MAX_PAST_BYTES = 1 << 14;

  private final Deque<byte[]> past = new ArrayDeque<>();
  private byte[] latest = new byte[0];
  private long version;

  void publish(Map<String, Object> view) {
    byte[] whole = event("message", view);
    Map<String, Object> brief = new HashMap<>(Map.of("time", view.getOrDefault("time", 0)));
    if (view.get("frame") instanceof Map<?, ?> frame)
      brief.put("frame", only(frame, "age", "gap", "period", "kind", "zeta"));
    if (view.get("agents") instanceof Map<?, ?> agents)
      brief.put("agents", only(agents, "alive", "safe"));
    if (view.get("bulletin") instanceof Map<?, ?> telemetry)
      brief.put("bulletin", only(telemetry, "estimates"));
    byte[] kept = event("past", brief);
    synchronized (this) {
      if (kept.length <= MAX_PAST_BYTES) past.addLast(kept);
      if (past.size() > HISTORY) past.removeFirst();
      latest = whole;
      version++;
      notifyAll();
    }
  }

  /** Writes the past, then each new view, until the page goes or the thread is interrupted. */
  void stream(OutputStream out) throws IOException, InterruptedException {
    List<byte[]> events;
    synchronized (this) {
      events = List.copyOf(past);
    }
    for (byte[] event : events) out.write(event);
    for (long sent = 0; ; ) {
      byte[] event;
      synchronized (this) {
        while (version == sent) wait();
        event = latest;
        sent = version;
      }
      out.write(event);
      out.flush();
    }
  }

  private static Map<?, ?> only(Map<?, ?> map, String... keys) {
    Map<?, ?> part = new HashMap<>(map);
    part.keySet().retainAll(List.of(keys));
    return part;
  }

  private static byte[] event(String type, Map<String, Object> data) {
    return ("event: " + type + "\ndata: " + PageData.json(data) + "\n\n").getBytes(UTF_8);
  }
}
