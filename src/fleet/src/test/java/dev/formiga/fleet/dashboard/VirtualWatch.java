package dev.formiga.fleet.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.agent.status.StatusReport;
import dev.formiga.agent.status.Vitals;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.broadcast.BroadcastTiming;
import dev.formiga.fleet.broadcast.Broadcaster;
import dev.formiga.fleet.broadcast.Checkpoint;
import dev.formiga.fleet.model.ControllerModels;
import dev.formiga.fleet.page.PageData;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.fleet.status.ConnectionStatus;
import dev.formiga.fleet.status.FleetStatus;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.Order;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import tools.jackson.jr.ob.JSON;

/**
 * A real broadcaster and a real dashboard on a virtual clock, with agents that are only counted.
 */
final class VirtualWatch {
  private static final long TICK = 250_000_000;
  private static final int TICKS_OF_A_CALL = 6;
  private static final int TICKS_BETWEEN_CALLS = 14;

  final Broadcaster broadcaster;
  final DashboardState state = new DashboardState(() -> this.now);

  /** The headline at each tick, as in "GOOD Running". */
  final List<String> headlines = new ArrayList<>();

  Controller controller;
  int agents;
  boolean broadcasterLives = true;
  boolean broadcasterAnswers = true;
  Supplier<List<ConnectionStatus>> answers = this::usualAnswers;

  private final ControllerModels models =
      new ControllerModels(null, PayloadSourceFactory.Options.DEFAULT);
  private final Telemetry telemetry = new Telemetry(models::model);
  private final Frame lastFrame = new Frame();
  private final SplittableRandom random = new SplittableRandom(1);
  private Supplier<List<String>> sensor = List::of;
  private FleetStatus pending = new FleetStatus(List.of());
  private long now = 1_000_000_000;
  private long ticks;
  private long orders;

  VirtualWatch(Controller controller) {
    this.controller = controller;
    agents = (int) controller.swarm().agents();
    Broadcaster.Outlet outlet =
        new Broadcaster.Outlet() {
          @Override
          public void send(byte[] frame) {
            lastFrame.decode(frame);
            state.onFrame(frame);
          }

          @Override
          public void retain(Checkpoint checkpoint) {}
        };
    BroadcastTiming timing = new BroadcastTiming(0, Duration.ZERO, Duration.ZERO);
    broadcaster =
        new Broadcaster(
            controller,
            models::payloadSource,
            timing,
            () -> now,
            () -> now / 1_000_000,
            random,
            outlet);
    broadcaster.connected();
    state.connected();
  }

  static Controller design(String yaml) {
    return Synthesizer.synthesize(Scenario.parse(yaml)).controller();
  }

  static ConnectionStatus answer(String id, Vitals vitals, UpdateStatus update) {
    return new ConnectionStatus(id, new StatusReport("", 0, vitals, update));
  }

  /** Agents that follow the last frame. */
  List<ConnectionStatus> usualAnswers() {
    if (agents == 0) return List.of();
    int safe = lastFrame.kind().isIdle() ? agents : 0;
    return List.of(
        answer("a", new Vitals(agents, safe, controller.digest(), 0, 0), UpdateStatus.NONE));
  }

  /** From now on, a sensor sends a value at each tick, with enough noise not to seem frozen. */
  VirtualWatch reading(String key, double value) {
    sensor = () -> List.of("{\"%s\": %s}".formatted(key, value + 1e-6 * random.nextDouble()));
    return this;
  }

  VirtualWatch sending(String... messages) {
    sensor = () -> List.of(messages);
    return this;
  }

  VirtualWatch order(Order.Verb verb) {
    broadcaster.order(new Order(verb, ++orders));
    return this;
  }

  VirtualWatch pass(double seconds) {
    for (int i = 0; i < 4 * seconds; i++) tick();
    return this;
  }

  private void tick() {
    now += TICK;
    if (broadcasterLives) {
      for (String message : sensor.get())
        broadcaster.read(Reading.parse(message.getBytes(UTF_8), now));
      broadcaster.poll();
      if (broadcasterAnswers && broadcaster.isLeading())
        state.onBulletin(
            PageData.json(telemetry.write(broadcaster.snapshot()).data()).getBytes(UTF_8));
    }
    long phase = ticks++ % TICKS_BETWEEN_CALLS;
    if (phase == 0) pending = new FleetStatus(answers.get());
    if (phase == TICKS_OF_A_CALL) state.count(pending, now - TICKS_OF_A_CALL * TICK);
    state.record();
    headlines.add(headline());
  }

  String headline() {
    return lines().get(0);
  }

  List<String> lines() {
    return state.banner().stream().map(line -> line.severity() + " " + line.title()).toList();
  }

  String detail() {
    return state.banner().get(0).detail();
  }

  /** A part of the view as the page gets it, or null if there is none. */
  Object view(String... path) {
    Object part = JSON.std.mapFrom(PageData.json(state.view()));
    for (String key : path) part = part == null ? null : ((Map<?, ?>) part).get(key);
    return part;
  }

  /** The newest point of a chart's line, or NaN if the line has a gap there. */
  double drawn(String chart, String line) {
    List<?> values = (List<?>) view("history", "charts", chart, line);
    Object last = values == null ? null : values.get(values.size() - 1);
    return last == null ? Double.NaN : ((Number) last).doubleValue();
  }
}
