package dev.formiga.fleet.broadcast;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.filter.Filter;
import dev.formiga.control.filter.Filters;
import dev.formiga.control.filter.ReadingSeries;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.log.StepLog;
import dev.formiga.fleet.model.ControllerModels;
import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.runtime.wire.Order;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The log of a broadcaster in virtual time. */
class StepLogTest {
  private static final String START = "2027-07-15T00:00:00Z";
  private static final String CLOCK = "period: 100 ms\nstart: " + START + "\n";

  /** Its sensor has the name of one of the log's own columns, and it describes another log. */
  private static final String ROOM =
      """
      signals: {outside: 2*sin(t/3)}
      plant:
        type: equations
        state: {x: {range: [-6, 6], points: 41}}
        action: {u: {values: [0, 1]}}
        next: {x: {mean: 0.5*x + u + 0.3*outside, std: 0.3}}
      swarm: {agents: 20, coupling: shared}
      sensor: {phase: {mean: x, std: 1}}
      ideal: {state: {normal: {x: {mean: 1, std: 0.5}}}}
      initial: {normal: {x: {mean: 0, std: 1}}}
      horizon: 20
      safe_action: {u: 0}
      log: {time: stamp, columns: {phase: Ti}}
      """;

  private static final String HEATERS =
      """
      plant:
        type: equations
        state: {lit: {values: [0, 1]}}
        action: {u: {values: [0, 1]}}
        next: {lit: u}
      swarm: {agents: 100}
      outputs: {power: 2*lit}
      objective:
        - {type: track, output: power, reference: 0.5 + t/100, weight: 10000}
        - {type: limit, name: cable, output: power, total: true, max: 150 + t, risk: expected}
      horizon: 20
      safe_action: {u: 0}
      """;

  @TempDir private Path folder;
  private final ControllerModels models =
      new ControllerModels(null, PayloadSourceFactory.Options.DEFAULT);

  private Bus bus(String yaml) {
    Bus bus = new Bus(Synthesizer.synthesize(Scenario.parse(yaml + CLOCK)).controller(), 1);
    bus.payloadSources = models::payloadSource;
    bus.wallOffset = Instant.parse(START).toEpochMilli() - 500;
    return bus;
  }

  private static List<String> column(Path file, String name) throws IOException {
    List<String> lines = Files.readAllLines(file);
    int at = List.of(lines.get(0).split(",")).indexOf(name);
    return lines.stream().skip(1).map(line -> line.split(",", -1)[at]).toList();
  }

  @Test
  void theFilterOfTheLogAgreesWithTheLiveOneWhichFeltTheSignal() throws IOException {
    Bus bus = bus(ROOM);
    Path file = folder.resolve("log.csv");
    try (StepLog log = new StepLog(file, models::model)) {
      log.follow(bus.launch());
      for (int i = 0; i < 40; i++) {
        bus.reading = i % 4 == 3 ? null : "{\"phase\": " + Math.cos(i) + "}";
        bus.run(100);
      }
    }
    assertEquals(21, column(file, "step").size());
    assertEquals("finished", column(file, "run_phase").get(20));
    assertEquals("2027-07-15T00:00:00.300Z", column(file, "time").get(3));

    ReadingSeries series = new ReadingSeries(Scenario.parse(ROOM + CLOCK), file);
    Filter filter = Filters.of(series.scenario());
    List<Double> offline = new ArrayList<>();
    series.forEach(
        (action, reading) -> {
          filter.next(action, reading);
          offline.add(filter.mean(0));
        });
    List<String> live = column(file, "x_mean");
    // The log works out the action from the frame, whose state is rounded to a float.
    for (int t = 0; t < 20; t++)
      assertEquals(offline.get(t), Double.parseDouble(live.get(t)), 1e-6);
  }

  @Test
  void theFilterReadsALogWhoseClockWentBack() throws IOException {
    Bus bus = bus(ROOM);
    Path file = folder.resolve("log.csv");
    try (StepLog log = new StepLog(file, models::model)) {
      log.follow(bus.launch());
      for (int i = 0; i < 50; i++) {
        if (i == 10) bus.wallOffset -= 1000;
        bus.reading = "{\"phase\": " + Math.cos(i) + "}";
        bus.run(100);
      }
    }
    assertEquals(Set.of("running", "blind", "finished"), Set.copyOf(column(file, "run_phase")));
    assertEquals(21, new ReadingSeries(Scenario.parse(ROOM + CLOCK), file).check());
  }

  @Test
  void aStepAtWhichTheLawHasNoActionIsNotLoggedAsRunning() throws IOException {
    Bus bus =
        bus(
            """
            plant:
              type: equations
              state: {x: {range: [-6, 6]}}
              action: {u: {range: [-1, 1]}}
              next: {x: {mean: 0.5*x + u, std: 0.01}}
            swarm: {agents: 1, coupling: shared}
            initial: {normal: {x: {mean: 0, std: 0.01}}}
            ideal: {action: {normal: {u: {mean: 0, std: 0.1}}}}
            cost: x^2
            controller: {family: affine, max_deviation: {x: 1}}
            horizon: 6
            safe_action: {u: 0}
            """);
    Path file = folder.resolve("log.csv");
    try (StepLog log = new StepLog(file, models::model)) {
      log.follow(bus.launch());
      for (int i = 0; i < 15; i++) {
        bus.reading = "{\"x\": " + (i < 8 ? 0.9 : 1.1) + "}";
        bus.run(100);
      }
    }
    List<String> phases = column(file, "phase").subList(0, 6);
    assertEquals(Set.of("running", "no action"), Set.copyOf(phases));
    for (int t = 0; t < phases.size(); t++)
      assertEquals(column(file, "x").get(t).equals("0.9"), phases.get(t).equals("running"));
  }

  @Test
  void theLiveFilterForgetsItsBeliefOverAPause() {
    String precise = ROOM.replace("mean: x, std: 1", "mean: x, std: 0.01");
    Bus bus =
        new Bus(Synthesizer.synthesize(Scenario.parse(precise + "period: 0.1")).controller(), 1);
    bus.payloadSources = models::payloadSource;
    Broadcaster node = bus.launch();
    for (int i = 0; i < 18; i++) {
      if (i == 8) bus.order(Order.Verb.PAUSE);
      bus.reading = "{\"phase\": " + ((i < 8 ? 1 : -5) + 0.01 * Math.cos(i)) + "}";
      bus.run(100);
    }
    bus.order(Order.Verb.START);
    bus.run(100);
    assertEquals(-5, node.status().belief().estimates().get(0).mean(), 0.05);
  }

  @Test
  void aMetersRowHasWhatThePlanInForceWantedOfThatReading() throws IOException {
    Bus bus = bus(HEATERS);
    Path file = folder.resolve("log.csv");
    try (StepLog log = new StepLog(file, models::model)) {
      Broadcaster node = bus.launch();
      log.follow(node);
      var next =
          Synthesizer.synthesize(
                  Scenario.parse(
                      HEATERS.replace("150 +", "170 +").replace("0.5 +", "0.7 +") + CLOCK))
              .controller()
              .beginningAt(5);
      bus.stage(next);
      node.useWhenDue(next);
      for (int i = 0; i < 12; i++) {
        bus.reading = "{\"power\": " + (50 + i) + ", \"volts\": 230, \"step\": 7}";
        bus.run(100);
      }
      bus.order(Order.Verb.STOP);
      bus.run(500);
    }
    assertEquals(List.of("0", "1", "2", "3", "4", "5", "6", "7"), column(file, "step"));
    assertEquals(
        List.of("", "151", "152", "153", "154", "155", "171", "172"), column(file, "cable_max"));
    assertEquals(0.55, Double.parseDouble(column(file, "reference").get(5)), 1e-12);
    assertEquals(0.71, Double.parseDouble(column(file, "reference").get(6)), 1e-12);
    assertEquals(71, Double.parseDouble(column(file, "power_planned").get(6)), 0.1);
    assertEquals("230", column(file, "volts").get(1));
  }

  @Test
  @Timeout(30)
  void theFleetGoesOnWhileTheDiskIsFullAndNoRowIsLost() throws Exception {
    Path full = Path.of("/dev/full");
    assumeTrue(Files.isWritable(full));
    List<String> sent = new ArrayList<>();
    Bus bus = bus(HEATERS);
    Path file = Files.createSymbolicLink(folder.resolve("log.csv"), full);
    try (StepLog log = new StepLog(file, models::model)) {
      Broadcaster node = bus.launch();
      log.follow(node);
      bus.onFrame =
          frame -> {
            if (!frame.kind().isIdle()) sent.add(Long.toString(frame.step()));
          };
      bus.run(1000);
      while (node.status().problem() == null) Thread.sleep(5);
      assertTrue(node.status().problem().contains("log"));
      bus.run(500);
      assertEquals(10, sent.size());
      Files.delete(file);
    }
    assertEquals(sent, column(file, "step"));
  }
}
