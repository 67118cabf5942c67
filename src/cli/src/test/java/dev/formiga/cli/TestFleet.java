package dev.formiga.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.formiga.agent.Agents;
import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.threads.PeriodicTask;
import dev.formiga.agent.transport.Topics;
import dev.formiga.fleet.broadcast.BroadcastTiming;
import dev.formiga.fleet.node.BroadcasterNode;
import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.RandomStreams;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.Sensor;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.testing.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The parts of a live fleet, each on a link of its own, all closed together. The law switches a
 * pump off at even steps and on at odd ones.
 */
final class TestFleet implements AutoCloseable {
  record Act(long step, int action, boolean safe) {}

  /** One agent, and all that it did. */
  record Robot(Link link, Agents agents, List<Act> acts) {
    List<Long> steps() {
      return acts.stream().filter(act -> !act.safe).map(Act::step).toList();
    }

    void awaitActions(int more) {
      int wanted = steps().size() + more;
      Await.until("the agent acts", () -> steps().size() >= wanted);
    }

    void awaitSafe() {
      Await.until("the agent is safe", () -> agents.safe() == 1);
    }

    void assertEachStepOnceInOrder() {
      assertEquals(steps().stream().distinct().sorted().toList(), steps());
    }
  }

  final Path scenario;
  final Path file;
  final Controller controller;
  private final ArrayDeque<AutoCloseable> opened = new ArrayDeque<>();

  TestFleet(Path folder, double period) throws IOException {
    scenario =
        Files.writeString(
            folder.resolve("trial.yaml"),
            """
        plant:
          type: equations
          state: {level: {range: [0, 1], points: 3}}
          action: {pump: {values: [0, 1]}}
          next: {level: {mean: level, std: 0.2}}
        swarm: {agents: 1, coupling: shared}
        ideal: {state: uniform, action: {forbid: "abs(pump - t) > 0.5"}}
        horizon: 2
        then: repeat
        period: %s
        safe_action: {pump: 0}
        """
                .formatted(period));
    file = folder.resolve("trial.fpc");
    Run.formiga("synthesize", scenario, "-o", file).succeeded();
    controller = Controller.load(file);
  }

  <T extends AutoCloseable> T keep(T part) {
    opened.push(part);
    return part;
  }

  Link link(LinkOptions options) throws Exception {
    return keep(Link.open(options)).await(Await.PATIENCE);
  }

  Robot robot(LinkOptions options, String id) {
    Link link = keep(Link.open(options));
    Agents agents = keep(new Agents(link, new Receiver(controller)));
    List<Act> acts = new CopyOnWriteArrayList<>();
    agents.add(
        Sensor.NONE,
        (step, action, safe) -> acts.add(new Act(step, (int) action[0], safe)),
        RandomStreams.replay(1, id));
    Await.until("the agent listens", agents.start()::isListening);
    return new Robot(link, agents, acts);
  }

  BroadcasterNode broadcaster(LinkOptions options) {
    BroadcasterNode broadcaster =
        keep(
            BroadcasterNode.start(
                keep(Link.open(options)),
                controller,
                PayloadSourceFactory::withoutModel,
                BroadcastTiming.of(0)));
    Await.until("the broadcaster listens", () -> broadcaster.broadcaster().status().connected());
    return broadcaster;
  }

  /** Publishes a reading every 20 ms. */
  void sensor(LinkOptions options) {
    Link link = keep(Link.open(options));
    keep(
        new PeriodicTask(
            "sensor", 0, 20, () -> link.send(Topics.SENSOR, "{\"level\": 0.5}".getBytes(UTF_8))));
  }

  /** A frame by hand. Its period is a minute, so no test is slow enough to make it late. */
  static Frame frame(Controller controller, int step) {
    return new Frame()
        .from(1, 1, 1)
        .at(step, step, 60_000_000_000L)
        .meantFor(Frame.prefix(controller.digest()))
        .putState(0.5);
  }

  @Override
  public void close() throws Exception {
    while (!opened.isEmpty()) opened.pop().close();
  }
}
