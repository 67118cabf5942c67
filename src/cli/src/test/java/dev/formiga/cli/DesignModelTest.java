package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.model.ControllerModels;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A controller is filtered and steered by its own model, whatever the world or the files say. */
class DesignModelTest {
  /** The pump always runs, so the level settles at 5·dose, which is 5 as designed. */
  private static final String OPEN =
      """
      plant:
        type: equations
        constants: {dose: 1, aim: 5*dose}
        state: {level: {range: [0, 10], points: 21}}
        action: {pump: {values: [0, 1]}}
        next: {level: {mean: 0.8*level + dose*pump}}
      swarm: {agents: 10, coupling: shared}
      ideal: {state: {normal: {level: {mean: aim, std: 0.5}}}, action: [0, 1]}
      initial: {forbid: level != 5}
      horizon: 5
      period: 0.1
      safe_action: {pump: 0}
      """;

  private static final String FILTERED =
      """
      plant:
        type: equations
        constants: {dose: 2}
        state: {level: {range: [0, 10], points: 51}}
        action: {pump: {values: [0, 1]}}
        next: {level: {mean: 0.8*level + dose*pump, std: 0.1}}
      swarm: {agents: 50, coupling: shared}
      sensor: {probe: {mean: level, std: 1}}
      ideal: {state: {normal: {level: {mean: 5, std: 0.2}}}}
      initial: {normal: {level: {mean: 5, std: 0.2}}}
      horizon: 30
      period: 0.1
      safe_action: {pump: 0}
      """;

  @TempDir private Path folder;

  private Path write(String name, String yaml) throws IOException {
    return Files.writeString(folder.resolve(name), yaml);
  }

  private Path synthesize(String yaml) throws IOException {
    Path law = folder.resolve("law.fpc");
    Run.formiga("synthesize", write("design.yaml", yaml), "-o", law).succeeded();
    return law;
  }

  private Run simulate(String yaml, Path law) throws IOException {
    return Run.formiga(
        "simulate", write("world.yaml", yaml), "--controller", law, "--runs", 50, "--json");
  }

  @Test
  void onlyThePlantFeelsTheTruth() throws IOException {
    Path file = write("weak.yaml", OPEN + "simulation: {truth: {dose: 0.6*dose}}");
    // From 5 the level falls to 3 + 2·0.8^t, while the ideal stays at 5.
    double squares = 0;
    for (int t = 1; t <= 5; t++) squares += Math.pow(2 - 2 * Math.pow(0.8, t), 2);
    Run run = Run.formiga("simulate", file, "--runs", 10, "--json").succeeded();
    assertEquals(Math.sqrt(squares / 5), run.number("level_rms"), 1e-9);
  }

  @Test
  void aTruthIsAWorldThatTheFilterDoesNotKnow() throws IOException {
    Path law = synthesize(FILTERED);
    String weak = FILTERED.replace("dose: 2", "dose: 1.4");
    double other = simulate(weak, law).succeeded().number("level_rms");
    assertEquals(
        other, simulate(FILTERED + "simulation: {truth: {dose: 1.4}}", law).number("level_rms"));
    // A filter that trusts a dose of 2 holds its belief at 5 while the level sinks toward 3.5. One
    // that is given the world's dose, as a controller with no model must be, sees the level sink.
    Controller.load(law).withOrigin(null).save(law);
    Run informed = simulate(weak, law).succeeded();
    assertTrue(other > 2 * informed.number("level_rms"), other + " " + informed.out());
    assertTrue(informed.out().contains("does not say what it was designed from"));
  }

  @Test
  void aWorldWithOtherSensorsIsExplainedOrRefused() throws IOException {
    String exact = FILTERED.replaceAll("sensor:.*\n", "");
    Path law = synthesize(FILTERED);
    double filtered = simulate(FILTERED, law).number("level_rms");
    assertFalse(simulate(FILTERED, law).out().contains("another scenario"));
    assertTrue(simulate(exact, law).succeeded().out().contains("read exactly"));
    simulate(FILTERED.replace("probe", "gauge"), law).refused("world.yaml:8", "probe");
    Run added = simulate(FILTERED, synthesize(exact)).succeeded();
    assertEquals(filtered, added.number("level_rms"), 1e-9);
    assertTrue(added.out().contains("this one's was added"));
  }

  @Test
  void aTruthMustNameAConstant() throws IOException {
    Run.formiga("check", write("typo.yaml", OPEN + "simulation: {truth: {does: 1}}"))
        .refused("typo.yaml:13", "dose");
  }

  @Test
  void aSweepSaysWhetherItDesignedAgain() throws IOException {
    Path file = write("open.yaml", OPEN);
    String again =
        Run.formiga("simulate", file, "--runs", 10, "--sweep", "plant.constants.dose=1,0.6").out();
    assertTrue(again.contains("0.6 (designed again)") && again.contains("truth.dose"), again);
    Run once = Run.formiga("simulate", file, "--runs", 10, "--sweep", "truth.dose=1,0.6", "--json");
    assertEquals(false, once.succeeded().json().get("designed_again"));
    assertFalse(once.out().contains("designed again"));
  }

  @Test
  void aBroadcasterRefusesAScenarioThatWasEdited() throws IOException {
    Path law = synthesize(FILTERED);
    Path edited =
        write("edited.yaml", FILTERED.replace("mean: 5, std: 0.2}}}}", "mean: 2, std: 0.2}}}}"));
    Run.formiga(
            "broadcast",
            edited,
            "--controller",
            law,
            "--fleet",
            "ward",
            "--broker",
            "tcp://127.0.0.1:" + TestBroker.freePort())
        .refused("edited.yaml", "another scenario", "Synthesize");
  }

  @Test
  void aReleaseBringsItsOwnReference() {
    String heaters =
        """
        plant: {type: markov, states: [idle, hot], actions: [stop, run], transitions: {stop: [[1, 0], [1, 0]], run: [[0, 1], [0, 1]]}}
        ideal: {action: {cost: 2*abs(action - state)}}
        objective: {type: track, output: {hot: 100}, reference: %s, weight: 100}
        horizon: 10
        safe_action: nominal
        """;
    Scenario first = Scenario.parse(heaters.formatted(30));
    ControllerModels models = new ControllerModels(first, PayloadSourceFactory.Options.DEFAULT);
    for (double wanted : new double[] {30, 60}) {
      Controller release =
          Synthesizer.synthesize(Scenario.parse(heaters.formatted(wanted))).controller();
      PayloadSource guidance = models.payloadSource(release);
      Frame frame = new Frame();
      guidance.read(new Reading(Map.of("output", wanted), 0));
      assertTrue(guidance.putPayload(5, 0, frame));
      // Moving the output by even 1 would take a tilt of about 1/Var(output) = 1/1000 or more.
      assertEquals(0, frame.value(0), 1e-4);
      ControllerModels bare = new ControllerModels(null, PayloadSourceFactory.Options.DEFAULT);
      assertThrows(InputException.class, () -> bare.payloadSource(release.withOrigin(null)));
    }
  }
}
