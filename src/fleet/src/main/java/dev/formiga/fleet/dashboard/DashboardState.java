package dev.formiga.fleet.dashboard;

import dev.formiga.agent.transport.Transport;
import dev.formiga.fleet.planner.PlannerStatus;
import dev.formiga.fleet.status.FleetStatus;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.jr.ob.JSON;

/**
 * All that is known of a fleet now. Whatever has outlived its source is dropped: everything when
 * the broker is lost, and a bulletin when no newer one follows. Any thread may call it.
 */
final class DashboardState implements Transport.ConnectionListener {
  private static final int MAX_DEPTH = 10;

  private final LongSupplier clock;
  private final RollCallReview roll = new RollCallReview();
  private final ChartRecorder charts = new ChartRecorder();
  private HeardFrames frames = new HeardFrames();
  private Transport.@Nullable Outage outage =
      new Transport.Outage("it is not connected yet", false);
  private long connectedAt;
  private @Nullable Integer run;
  private @Nullable Bulletin bulletin;

  /** When the last bulletin came or, if none has on this connection, when that was made. */
  private long answeredAt;

  private @Nullable JsonFields pictures;
  private long picturesExpiry;
  private @Nullable PlannerStatus planner;

  DashboardState(LongSupplier nanoseconds) {
    this.clock = nanoseconds;
  }

  @Override
  public synchronized void connected() {
    outage = null;
    connectedAt = clock.getAsLong();
    answeredAt = connectedAt;
  }

  @Override
  public synchronized void disconnected() {
    outage = new Transport.Outage("the connection was lost", false);
    frames = new HeardFrames();
    bulletin = null;
    pictures = null;
    roll.drop("");
  }

  /** Takes the latest reason why the broker cannot be reached. It is ignored while connected. */
  synchronized void explain(Transport.Outage latest) {
    if (outage != null) outage = latest;
  }

  /** Takes a live message from the frames' topic. */
  synchronized void onFrame(byte[] message) {
    addFrame(message, clock.getAsLong());
  }

  private void addFrame(byte[] message, long time) {
    if (outage != null) return;
    frames.add(message, time);
    if (!frames.any) return;
    if (run != null && run != frames.frame.run()) roll.forgetSize();
    run = frames.frame.run();
  }

  /** Takes a bulletin or a message of pictures. Anything else is ignored. */
  void onBulletin(byte[] message) {
    if (message.length > Bulletin.MAX_BYTES) return;
    try {
      JsonFields fields = JsonFields.of(JSON.std.anyFrom(message));
      if (!fields.map().containsKey(FleetPictures.KEY)) take(Bulletin.read(fields));
      else if (isShallow(fields.map(), MAX_DEPTH)) takePictures(fields, message.length);
    } catch (JacksonException | IllegalArgumentException unreadable) {
      // The banner says so if no readable one comes.
    }
  }

  private synchronized void take(Bulletin next) {
    if (outage != null) return;
    bulletin = next;
    answeredAt = clock.getAsLong();
    roll.onBulletin(next);
    Bulletin.LastFrame last = next.lastFrame();
    if (!frames.any)
      addFrame(last.message(), answeredAt - (long) (1e9 * (next.time() - last.sent())));
    charts.onBulletin(next);
  }

  private synchronized void takePictures(JsonFields fields, int bytes) {
    pictures = fields;
    picturesExpiry =
        clock.getAsLong() + Banner.PATIENCE + 1_000_000_000L * bytes / FleetPictures.BYTES_A_SECOND;
  }

  /** A message that is nested almost to the JSON parser's limit would pass that limit in a view. */
  private static boolean isShallow(@Nullable Object value, int depth) {
    if (value instanceof Map<?, ?> map) return isShallow(map.values(), depth);
    if (!(value instanceof Collection<?> items)) return true;
    return depth > 0 && items.stream().allMatch(item -> isShallow(item, depth - 1));
  }

  /** Takes the answers to a roll call, unless the broker has been lost since it began. */
  void count(FleetStatus status, long began) {
    AgentCount count = AgentCount.of(status, began, clock.getAsLong());
    synchronized (this) {
      if (hasStayedConnected(began)) roll.add(count);
    }
  }

  synchronized void failToCount(String problem, long began) {
    if (hasStayedConnected(began)) roll.drop(problem);
  }

  private boolean hasStayedConnected(long since) {
    return outage == null && since - connectedAt >= 0;
  }

  /** Takes what the planner says, or null if the fleet has none. */
  synchronized void onPlanner(@Nullable PlannerStatus status) {
    planner = status;
  }

  /** Adds the present moment to the charts. */
  synchronized void record() {
    charts.record(clock.getAsLong(), frames, roll);
  }

  /** The banner's lines, of which the first is its headline. */
  synchronized List<Alert> banner() {
    if (outage != null) return List.of(Banner.of(outage));
    long now = clock.getAsLong();
    List<Alert> others = new ArrayList<>();
    PlannerStatus known = currentPlanner();
    if (known != null && known.isProblem()) others.add(Alert.warn("No new plan", known.describe()));
    return new Banner(
            frames, roll, currentBulletin(now), (now - answeredAt) / 1e9, now - answeredAt, now)
        .lines(others);
  }

  private @Nullable Bulletin currentBulletin(long now) {
    return now - answeredAt < Banner.PATIENCE ? bulletin : null;
  }

  /** A planner answers each roll call, so before the first it may only seem to be silent. */
  private @Nullable PlannerStatus currentPlanner() {
    return roll.count() == null ? null : planner;
  }

  /** What the page shows now. Ages are in seconds, and what is not known is left out. */
  synchronized Map<String, Object> view() {
    long now = clock.getAsLong();
    Map<String, Object> view = new HashMap<>();
    view.put("banner", banner().stream().map(Alert::data).toList());
    view.put("agents", roll.data(frames, now));
    view.putAll(charts.data(now));
    if (frames.any) view.put("frame", frames.data(now));
    PlannerStatus known = currentPlanner();
    if (known != null)
      view.put(
          "planner",
          Map.of("text", known.describe(), "fields", known.fields(), "problem", known.isProblem()));
    Bulletin current = currentBulletin(now);
    if (current == null) return view;
    view.put("figures", current.figures());
    view.put(
        "readings",
        current.values().stream()
            .filter(value -> !Double.isNaN(value.reading()))
            .map(
                value ->
                    Map.of(
                        "name",
                        value.name(),
                        "value",
                        value.reading(),
                        "age",
                        current.time() - value.readAt() + (now - answeredAt) / 1e9))
            .toList());
    if (pictures != null
        && now - picturesExpiry < 0
        && current.digest().equals(pictures.map().get("digest"))) view.put("drawn", pictures.map());
    return view;
  }
}
