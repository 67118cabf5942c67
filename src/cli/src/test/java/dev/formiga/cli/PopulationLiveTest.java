package dev.formiga.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.Agents;
import dev.formiga.agent.link.Link;
import dev.formiga.agent.transport.Topics;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.RandomStreams;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.testing.Await;
import dev.formiga.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntBinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Agents that read their own state follow the broadcast command through a real Mosquitto. */
class PopulationLiveTest {
  private static final int AGENTS = 4000;

  /** Five standard deviations of a share of independent agents: 5·√(¼/4000). */
  private static final double SAMPLING = 0.04;

  /** Agents leave home for a field, and none ever leaves one. So a lost frame changes nothing. */
  private static final String FIELDS =
      """
      plant:
        type: markov
        states: [home, wheat, barley]
        actions: [left, right]
        transitions:
          left: [[0, 1, 0], [0, 1, 0], [0, 0, 1]]
          right: [[0, 0, 1], [0, 1, 0], [0, 0, 1]]
      ideal: {state: [0, 80, 20]}
      objective: {type: density}
      initial: [1, 0, 0]
      effort: 0.001
      horizon: 1
      then: repeat
      period: 0.05
      safe_action: none
      """;

  private static final String LAMPS =
      """
      plant:
        type: markov
        states: [dark, lit]
        actions: [off, on]
        transitions: {off: [[1, 0], [1, 0]], on: [[0, 1], [0, 1]]}
      ideal: {action: {cost: 3*abs(action - state)}}
      objective: {type: track, output: {lit: 1}, reference: 0.5, weight: 1000}
      initial: nominal
      horizon: 20
      then: repeat
      period: 0.05
      safe_action: nominal
      """;

  @TempDir Path folder;

  private final int[] states = new int[AGENTS];

  /** The share of agents in state 1 after each round. */
  private final List<Double> shares = new CopyOnWriteArrayList<>();

  private final AtomicBoolean metered = new AtomicBoolean();

  private interface Check {
    void run(Link link) throws Exception;
  }

  private void live(String yaml, IntBinaryOperator plant, Check check) throws Exception {
    Path scenario = Files.writeString(folder.resolve("scenario.yaml"), yaml);
    Path file = folder.resolve("law.fpc");
    Run.formiga("synthesize", scenario, "-o", file).succeeded();
    try (TestBroker broker = BrokerKind.MOSQUITTO.start(folder)) {
      Link link = broker.link("crowd");
      try (Agents agents = agents(link, file, plant)) {
        Await.until("the agents listen", agents::isListening);
        try (Child unused =
            Child.formiga(
                folder, broker.reach("crowd", "broadcast", scenario, "--controller", file))) {
          check.run(link);
        }
      }
    }
  }

  private Agents agents(Link link, Path file, IntBinaryOperator plant) throws IOException {
    Agents agents =
        new Agents(link, new Receiver(Controller.load(file), System::nanoTime, Duration.ZERO));
    for (int i = 0; i < AGENTS; i++) {
      int agent = i;
      agents.add(
          state -> {
            state[0] = states[agent];
            return true;
          },
          (step, action, safe) -> states[agent] = plant.applyAsInt(states[agent], (int) action[0]),
          RandomStreams.replay(56, "a" + i));
    }
    return agents
        .afterEachRound(
            () -> {
              double share =
                  Arrays.stream(states).filter(state -> state == 1).count() / (double) AGENTS;
              shares.add(share);
              if (metered.get())
                link.send(Topics.SENSOR, ("{\"output\": " + share + "}").getBytes(UTF_8));
            })
        .start();
  }

  private boolean holds(double wanted) {
    Double[] all = shares.toArray(new Double[0]);
    return all.length >= 10
        && Arrays.stream(all)
            .skip(all.length - 10L)
            .allMatch(share -> Math.abs(share - wanted) < SAMPLING);
  }

  @Test
  void aSwarmCoversTwoFieldsInProportion() throws Exception {
    live(
        FIELDS,
        (state, action) -> state == 0 ? 1 + action : state,
        link -> {
          // On a busy machine a frame may expire before every agent has acted on it.
          Await.until(
              "all have left home", () -> Arrays.stream(states).noneMatch(state -> state == 0));
          assertEquals(
              0.8 * AGENTS,
              (double) Arrays.stream(states).filter(state -> state == 1).count(),
              SAMPLING * AGENTS);
        });
  }

  @Test
  void aFleetFollowsItsPlanAndThenALiveReferenceWhileItsMeterSpeaks() throws Exception {
    // The agents start dark, not as the plan expects, and the plan alone would never reach 0.85.
    metered.set(true);
    live(
        LAMPS,
        (state, action) -> action,
        link -> {
          List<Double> tilts = new CopyOnWriteArrayList<>();
          link.subscribe(
              Topics.FRAME,
              (topic, message, retained) -> {
                Frame frame = new Frame();
                if (frame.decode(message) && frame.kind() == Frame.Kind.TILT)
                  tilts.add(frame.value(0));
              });
          Await.until("it holds the plan", () -> !tilts.isEmpty() && holds(0.5));
          link.deliver(Topics.REFERENCE, "{\"reference\": 0.85}".getBytes(UTF_8)).get();
          Await.until("it holds the live reference", () -> holds(0.85));
          assertTrue(tilts.stream().anyMatch(zeta -> zeta > 0.5));
          metered.set(false);
          Await.until("the tilt ends", () -> tilts.get(tilts.size() - 1) == 0 && holds(0.5));
        });
  }
}
