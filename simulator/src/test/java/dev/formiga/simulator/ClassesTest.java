package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.agent.release.ReceiverHost;
import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Variation;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Receiver;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.RequirementResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A fleet of lamps and ovens, which have no memory, so that each step has a closed form. */
class ClassesTest {
  private static final String SWITCH =
      """
      plant:
        type: equations
        constants: {size: 1, other: 0}
        state: {x: {values: [0, 1]}}
        action: {u: {values: [0, 1]}}
        next: {x: u}
      outputs: {power: size*u}
      safe_action: [0]
      """;

  private static final String FLEET =
      """
      horizon: 6
      swarm:
        classes:
          lamps: {scenario: switch.yaml, agents: 300}
          ovens: {scenario: switch.yaml, agents: 100, constants: {size: 3}}
      """;

  private static final String TRACK =
      "objective: {type: track, output: power, total: true, reference: 400, weight: 0.001}\n";

  @SuppressWarnings("NullAway.Init")
  @TempDir
  Path folder;

  private Scenario load(String member, String fleet) throws IOException {
    Files.writeString(folder.resolve("switch.yaml"), member);
    return Scenario.load(Files.writeString(folder.resolve("fleet.yaml"), fleet));
  }

  private static Outcome run(Scenario scenario, Plan plan) {
    return new Trial(scenario, Synthesizer.synthesize(scenario), plan).run();
  }

  /** The chance of switching on, for an agent that pays a price for each unit of its size. */
  private static double chance(double price, double size) {
    return 1 / (1 + Math.exp(price * size));
  }

  private static double total(double price) {
    return 300 * chance(price, 1) + 300 * chance(price, 3);
  }

  /** The price solves λ = N·weight·(total − reference). */
  private static double price() {
    double low = -10;
    double high = 10;
    for (int i = 0; i < 60; i++) {
      double middle = (low + high) / 2;
      if (middle > 400 * 0.001 * (total(middle) - 400)) high = middle;
      else low = middle;
    }
    return low;
  }

  private static double divergence(double p) {
    return p * Math.log(2 * p) + (1 - p) * Math.log(2 * (1 - p));
  }

  @Test
  void theDesignHasTheCostOfTheClosedFormFromFilesAndFromCode() throws IOException {
    double price = price();
    double exact =
        6
            * (0.75 * divergence(chance(price, 1))
                + 0.25 * divergence(chance(price, 3))
                + 0.0005 * Math.pow(total(price) - 400, 2));
    assertEquals(exact, Synthesizer.synthesize(load(SWITCH, FLEET + TRACK)).cost(), 0.001 * exact);

    Scenario lamp = Scenario.parse(SWITCH);
    Scenario coded =
        Scenario.fleet()
            .agentClass("lamps", lamp, 300)
            .agentClass("ovens", lamp.withConstants(Map.of("size", 3.0)), 100)
            .horizon(6)
            .objective(terms -> terms.track("power", "400", 0.001).total())
            .build();
    assertEquals(exact, Synthesizer.synthesize(coded).cost(), 0.001 * exact);
  }

  @Test
  void classesThatListTheirNamesInDifferentOrdersAreGroupedByName() {
    String member =
        """
        {agents: 100, scenario: {cost: -5*(x == near), plant:
              {type: equations, state: {x: {values: %1$s}}, action: {u: {values: %1$s}}, next: {x: u}},
              outputs: {close: x == near}}}""";
    Scenario scenario =
        Scenario.parse(
            """
            horizon: 3
            swarm:
              classes:
                one: %s
                other: %s
            objective: {type: limit, per: x, max: 120}
            """
                .formatted(member.formatted("[near, far]"), member.formatted("[far, near]")));
    double[] close =
        Synthesizer.synthesize(scenario).solution().planned().find("close").orElseThrow();
    assertEquals(120, close[0], 1.2);
  }

  @Test
  void withNoObjectiveTheCostIsTheMeanOverAgents() throws IOException {
    Scenario scenario = load(SWITCH + "cost: size*u\n", FLEET);
    double exact =
        -6 * (0.75 * Math.log((1 + Math.exp(-1)) / 2) + 0.25 * Math.log((1 + Math.exp(-3)) / 2));
    assertEquals(exact, Synthesizer.synthesize(scenario).cost(), 1e-6);
    Figure cost = run(scenario, Plan.of(1).withRuns(4)).figure("cost");
    assertEquals(exact, cost.value(), 5 * cost.stderr());
  }

  @Test
  void everyEngineAddsUpTheClassesAndDrawsThemIndependently() throws IOException {
    double p = chance(price(), 1);
    double q = chance(price(), 3);
    // The mean of 6 steps in 200 runs has this standard error. The prediction is the design's
    // total.
    double stderr = Math.sqrt((300 * p * (1 - p) + 900 * q * (1 - q)) / 6 / 200);
    Scenario scenario = load(SWITCH, FLEET + TRACK + "simulation: {feedback: false}");
    for (Plan.Engine engine : List.of(Plan.Engine.AGENTS, Plan.Engine.COUNTS)) {
      Figure power =
          run(scenario, Plan.of(1).withModel().withEngine(engine).withRuns(200))
              .figure("power_mean");
      assertEquals(total(price()), power.predicted(), 1);
      assertEquals(power.predicted(), power.value(), 5 * stderr);
      // An estimate of a deviation from 200 runs errs by 5% of it, and this allows five times that.
      assertEquals(stderr, power.stderr(), 0.25 * stderr);
    }
  }

  @Test
  void oneFeedbackNumberMovesBothClassesThroughRealFrames() throws IOException {
    String world = "simulation: {runs: 2, faults: {repeat: 0.3}, reference: 200}";
    Outcome outcome =
        run(load(SWITCH, FLEET.replace("horizon: 6", "horizon: 60") + TRACK + world), Plan.of(1));
    // A step's total scatters by under 18, so the mean of 120 by under 2. The first step has no
    // reading and adds 3.3.
    assertEquals(203.3, outcome.figure("power_mean").value(), 10);
    for (Outcome part : outcome.classes().values())
      assertTrue(Arrays.stream(part.series().get(0).mean(), 1, 60).average().orElseThrow() < 150);
  }

  @Test
  void aClassOnItsGridFollowsItsAgentsBesideOneThatIsNot() throws IOException {
    String relays =
        "    relays: {agents: 400, scenario: {plant: {type: markov, states: 2, actions: 2, transitions: {0: [[1, 0], [1, 0]], 1: [[0, 1], [0, 1]]}}, outputs: {power: 0, closed: state}}}\n";
    Outcome outcome =
        run(
            load(SWITCH, FLEET + relays + TRACK + "simulation: {faults: {repeat: 0.3}}"),
            Plan.of(1));
    assertEquals(200, outcome.figure("closed_mean").value(), 5 * Math.sqrt(100.0 / 6));
  }

  @Test
  void everyClassFeelsATrueSignal() throws IOException {
    String member = SWITCH.replace("size*u", "size*volts + 0*x") + "cost: 0\n";
    String world = "signals: {volts: 1}\nsimulation: {truth: {volts: volts + 1, lamps: {size: 2}}}";
    assertEquals(
        2 * (300 * 2 + 100 * 3),
        run(load(member, FLEET + world), Plan.of(1)).figure("power_mean").value(),
        1e-9);
  }

  @Test
  void aTruthAndAConditionReachOnlyTheirClass() throws IOException {
    String world =
        "simulation: {runs: 5, truth: {ovens: {size: 0}}, require: {never: {any: size > 0.5, oven: {when: size > 0.5, class: ovens}}}}";
    Outcome outcome = run(load(SWITCH + "cost: 0\n", FLEET + world), Plan.of(1));
    assertEquals(150, outcome.figure("power_mean").value(), 5 * Math.sqrt(75.0 / 30));
    assertEquals(
        List.of("any false", "oven true"),
        outcome.requirements().stream().map(one -> one.name() + " " + one.met()).toList());
  }

  @Test
  void constantsFromOneTableComeFromOneRow() throws IOException {
    Files.writeString(folder.resolve("devices.csv"), "Model;SIZE;other\na;1,5;1,5\nb;4;4\n");
    String member =
        SWITCH.replace(
                "{power: size*u}", "{size_of: size + 0*x, mismatch: abs(size - other) + 0*x}")
            + "cost: 0\nsimulation: {vary: {file: devices.csv}}";
    Outcome outcome = run(load(member, FLEET), Plan.of(1));
    assertEquals(0, outcome.figure("mismatch_peak").value());
    assertEquals(400 * 2.75, outcome.figure("size_of_mean").value(), 5 * 1.25 * Math.sqrt(400));
  }

  @Test
  void aConstantThatIsComputedFromAVariedOneFollowsIt() throws IOException {
    String member =
        SWITCH
                .replace("other: 0", "twice: 2*size, more: twice + 1")
                .replace("{power: size*u}", "{mismatch: abs(more - 2*size - 1) + 0*x}")
            + "cost: 0\nsimulation: {vary: {size: 0.5}}";
    assertEquals(0, run(load(member, FLEET), Plan.of(1)).figure("mismatch_peak").value(), 1e-9);
  }

  @Test
  void conditionsSeeEachPlantsOwnConstants() {
    String member =
        SWITCH
            + """
            forbid: [size*x > 1.25, size*u > 1.25]
            simulation:
              vary: {size: 0.5}
              runs: 5
              require: {never: {state: size*x > 1.25, action: size*u > 1.25, none: size > 1.5}}
            swarm: {agents: 300}
            horizon: 6
            """;
    List<Boolean> met =
        run(Scenario.parse(member), Plan.of(1)).requirements().stream()
            .map(RequirementResult::met)
            .toList();
    assertEquals(List.of(false, false, true, false, false), met);
  }

  @Test
  void anEventChangesEachPlantsOwnConstantInProportion() {
    String member =
        SWITCH.replace("size*u", "size + 0*x")
            + """
            cost: 0
            simulation: {vary: {size: 0.5}, events: [{at: 3, set: {simulation.truth.size: 0.25}}]}
            swarm: {agents: 300}
            horizon: 6
            """;
    Outcome outcome = run(Scenario.parse(member), Plan.of(1));
    assertEquals(
        outcome.figure("power_peak").value() / 4, outcome.figure("power_last").value(), 1e-9);
  }

  @Test
  void aNormalConstantKeepsItsSign() {
    Variation normal = new Variation.Gaussian(2);
    assertEquals(100 - 2, normal.value(100, 0.841344746), 1e-6);
    assertTrue(normal.value(1, 1 - 1e-9) > 0 && normal.value(-1, 1 - 1e-9) < 0);
  }

  @Test
  void theFileCarriesEveryClassAndItsModel() throws IOException {
    Scenario scenario = load(SWITCH, FLEET + TRACK);
    Design design = Synthesizer.synthesize(scenario);
    design.controller().forClass("ovens").save(folder.resolve("fleet.fpc"));
    Controller read = Controller.load(folder.resolve("fleet.fpc"));
    assertEquals(List.of("lamps", "ovens"), read.classNames());
    assertEquals(design.controller().digest(), read.forClass("lamps").digest());
    assertEquals(
        design.cost(), Synthesizer.synthesize(StoredModel.read(read).orElseThrow()).cost(), 1e-12);
    assertTrue(StoredModel.matches(read, scenario));
    assertFalse(
        StoredModel.matches(read, load(SWITCH, FLEET.replace("size: 3", "size: 4") + TRACK)));
  }

  @Test
  void anAgentTakesOnlyAControllerThatHasItsClass() throws IOException {
    Controller controller = Synthesizer.synthesize(load(SWITCH, FLEET + TRACK)).controller();
    assertThrows(IllegalArgumentException.class, () -> new Receiver(controller));
    Receiver receiver = new Receiver(null, "ovens", System::nanoTime, Duration.ZERO);
    Controller without =
        Synthesizer.synthesize(load(SWITCH, FLEET.replace("ovens", "kilns") + TRACK)).controller();
    assertThrows(IllegalArgumentException.class, () -> new ReceiverHost(receiver).check(without));
    receiver.stage(controller);
    assertEquals(100, Objects.requireNonNull(receiver.controller()).swarm().agents());
  }

  @Test
  void aProblemNamesItsOwnFileAndLine() {
    assertRefused(
        "switch.yaml:9: horizon does not belong to a class",
        SWITCH + "horizon: 3\n",
        FLEET + TRACK);
    assertRefused("fleet.yaml:6: effort belongs to a class", SWITCH, FLEET + "effort: 2\n");
    assertRefused("fleet.yaml:5: unknown key", SWITCH, FLEET.replace("size: 3", "sise: 3"));
    assertRefused(
        "fleet.yaml:5: swarm.classes.ovens.constants.size",
        SWITCH,
        FLEET.replace("size: 3", "size: big"));
  }

  private void assertRefused(String message, String member, String fleet) {
    String found =
        String.valueOf(assertThrows(InputException.class, () -> load(member, fleet)).getMessage());
    assertTrue(found.contains(message), found);
  }

  @Test
  void theIdleShareWeighsACountedClassByItsAgents() {
    String yaml =
        """
        swarm:
          classes:
            counted:
              agents: 300
              scenario:
                plant:
                  type: markov
                  states: [here]
                  actions: [stay]
                  transitions: {stay: [[1]]}
                safe_action: stay
            escaping:
              agents: 100
              scenario:
                plant:
                  type: equations
                  state: {x: {range: [0, 1], points: 3}}
                  action: {u: {values: [0, 1]}}
                  next: {x: {mean: x + 10, std: 0.01}}
                cost: u
                safe_action: {u: 0}
        horizon: 4
        """;
    // Only the second class is idle: it is outside its range for the last three of four steps.
    assertEquals(
        100.0 * 3 / (400 * 4),
        TestScenarios.run(yaml, Plan.of(1)).figure("idle_share").value(),
        1e-12);
  }
}
