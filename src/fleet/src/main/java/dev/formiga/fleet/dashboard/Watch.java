package dev.formiga.fleet.dashboard;

import dev.formiga.agent.threads.PeriodicTask;
import dev.formiga.agent.transport.Subscription;
import dev.formiga.agent.transport.Topics;
import dev.formiga.agent.transport.Transport;
import dev.formiga.fleet.page.Page;
import dev.formiga.fleet.status.StatusPoll;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** A fleet's live page on loopback. It only listens and asks: it cannot make an agent act. */
public final class Watch implements AutoCloseable {
  private static final int VIEW_MILLIS = 250;
  private static final int MILLIS_BETWEEN_POLLS = 2000;

  private final Transport transport;
  private final StatusPoll poll;
  private final DashboardState state = new DashboardState(System::nanoTime);
  private final EventStream events = new EventStream();
  private final WatchServer server;
  private final List<Subscription> subscriptions;
  private final List<PeriodicTask> periodicTasks;

  /**
   * Begins to serve, whether or not the transport is up.
   *
   * @param port 0 for any that is free
   */
  public Watch(Transport transport, StatusPoll poll, int port) throws IOException {
    this.transport = transport;
    this.poll = poll;
    Page page = new Page(Watch.class, "summary.js", "panels.js", "watch.js");
    server =
        new WatchServer(
            port,
            page.html(Map.of("fleet", transport.fleet(), "history", EventStream.HISTORY)),
            events);
    subscriptions =
        List.of(
            transport.subscribeLive(Topics.FRAME, state::onFrame),
            transport.subscribeLive(Telemetry.TOPIC, state::onTelemetry));
    refresh();
    periodicTasks =
        List.of(
            new PeriodicTask("formiga-watch", VIEW_MILLIS, this::refresh),
            new PeriodicTask("formiga-roll", VIEW_MILLIS, MILLIS_BETWEEN_POLLS, this::pollFleet));
  }

  /** Where the page is. */
  public URI address() {
    return server.address();
  }

  private void refresh() {
    Map<String, Object> view = state.view();
    view.put("connected", transport.isConnected());
    events.publish(view);
    transport.send(Telemetry.REQUEST_TOPIC, new byte[0]);
  }

  private void pollFleet() {
    try {
      if (transport.isConnected()) state.count(poll.poll());
    } catch (IOException e) {
      state.failToCount(String.valueOf(e.getMessage()));
    }
  }

  /** Stops serving. The transport stays open. */
  @Override
  public void close() {
    periodicTasks.forEach(PeriodicTask::close);
    subscriptions.forEach(Subscription::close);
    server.close();
  }
}
