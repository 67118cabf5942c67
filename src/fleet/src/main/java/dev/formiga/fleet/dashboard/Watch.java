package dev.formiga.fleet.dashboard;

import dev.formiga.agent.status.StatusRequest;
import dev.formiga.agent.threads.PeriodicTask;
import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Topics;
import dev.formiga.agent.transport.Transport;
import dev.formiga.fleet.page.Page;
import dev.formiga.fleet.page.PageData;
import dev.formiga.fleet.planner.PlannerListener;
import dev.formiga.fleet.status.StatusPoll;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** A fleet's live page on loopback. It only listens and asks: it cannot make an agent act. */
public final class Watch implements AutoCloseable {
  private static final int VIEW_MILLIS = 250;
  private static final int TICKS_BETWEEN_POLLS = 7;

  private final Transport transport;
  private final StatusPoll poll;
  private final DashboardState state = new DashboardState(System::nanoTime);
  private final PlannerListener planner;
  private final WatchServer server;
  private final List<Subscription> subscriptions;
  private final List<PeriodicTask> periodicTasks;
  private String view = "";
  private long viewTime;
  private int ticksToWait;

  /**
   * Begins to serve, whether or not the transport is up.
   *
   * @param port 0 for any that is free
   */
  public Watch(Transport transport, StatusPoll poll, int port) throws IOException {
    this.transport = transport;
    this.poll = poll;
    Page page = new Page(Watch.class, "summary.js", "panels.js", "pictures.js", "watch.js");
    server = new WatchServer(port, page.html(Map.of()), this::view);
    planner = new PlannerListener(transport);
    subscriptions =
        List.of(
            transport.subscribeLive(Topics.FRAME, state::onFrame),
            transport.subscribeLive(Bulletin.TOPIC, state::onBulletin));
    transport.addListener(state);
    periodicTasks =
        List.of(
            new PeriodicTask("formiga-watch", 0, VIEW_MILLIS, this::refresh),
            new PeriodicTask("formiga-roll", VIEW_MILLIS, this::pollFleet));
  }

  /** Whether a topic is one of those on which it asks. A message there disturbs no fleet. */
  public static boolean publishesOn(String topic) {
    return topic.equals(Bulletin.REQUEST_TOPIC) || topic.equals(StatusRequest.TOPIC);
  }

  /** Where the page is. */
  public URI address() {
    return server.address();
  }

  private void refresh() {
    state.explain(transport.outage());
    state.onPlanner(planner.status().orElse(null));
    state.record();
    transport.send(Bulletin.REQUEST_TOPIC, new byte[0]);
  }

  /** The view as JSON. However many pages ask, it is written at most once in each refresh. */
  private synchronized String view() {
    long now = System.nanoTime();
    if (view.isEmpty() || now - viewTime >= VIEW_MILLIS * 1_000_000L) {
      Map<String, Object> data = state.view();
      data.put("fleet", transport.fleet());
      view = PageData.json(data);
      viewTime = now;
    }
    return view;
  }

  /** Calls the roll as soon as the broker is there, and then after each pause. */
  private void pollFleet() {
    if (!transport.isConnected()) ticksToWait = 0;
    if (!transport.isConnected() || ticksToWait-- > 0) return;
    ticksToWait = TICKS_BETWEEN_POLLS;
    long began = System.nanoTime();
    try {
      state.count(poll.poll(), began);
    } catch (IOException e) {
      state.failToCount(String.valueOf(e.getMessage()), began);
    }
  }

  /** Stops serving. The transport stays open. */
  @Override
  public void close() {
    periodicTasks.forEach(PeriodicTask::close);
    transport.removeListener(state);
    subscriptions.forEach(Subscription::close);
    planner.close();
    server.close();
  }
}
