package dev.formiga.control.solve.population;

import static dev.formiga.control.Designs.assertRefused;
import static dev.formiga.control.Designs.design;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.model.population.MoveLoss;
import dev.formiga.control.model.population.PlannedSeries;
import dev.formiga.control.model.population.PopulationLoss;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.law.TableLaw;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LimitsTest {
  /** 100 pumps must each run for 3 of the first 6 steps, so 50 run at once on average. */
  private static final String PUMPS =
      """
      plant:
        type: equations
        state: {left: {range: [0, 3], points: 4}}
        action: {run: {values: [0, 1]}}
        next: {left: "max(left - run, 0)"}
      swarm: {agents: 100}
      initial: [0, 0, 0, 1]
      cost: run*(1 + t)
      forbid: t >= 6 and left > 0
      outputs: {power: 2*run}
      effort: 0.05
      horizon: 8
      """;

  private static String limit(String sides) {
    return "objective: {type: limit, output: power, total: true, risk: expected, " + sides + "}\n";
  }

  private static double[] series(PlannedSeries planned, String key) {
    return planned.find(key).orElseThrow();
  }

  @Test
  void theCheapestStepsFillUpToTheLimit() {
    Design design = design(PUMPS + limit("max: 150"));
    double[] power = series(design.solution().planned(), "power");
    assertArrayEquals(new double[] {150, 150, 150, 150, 0, 0, 0, 0}, power, 0.15);
    assertEquals(
        List.of(0, 1, 2),
        requireNonNull((List<?>) design.solution().figures().get("binding_steps")).subList(0, 3));
  }

  @Test
  void theControllerCarriesThePlan() {
    Design design = design(PUMPS + limit("name: feeder, from: 1, max: 100 + 10*t"));
    PlannedSeries stored = StoredModel.planned(design.controller());
    assertArrayEquals(series(design.solution().planned(), "power"), series(stored, "power"));
    assertEquals(200, series(stored, "power")[0], 0.1);
    assertEquals(Double.NaN, series(stored, "feeder.max")[0]);
    assertEquals(120, series(stored, "feeder.max")[2]);
    assertTrue(series(stored, "feeder.price")[1] > 0);
    assertEquals(0, series(stored, "feeder.price")[7]);
    assertEquals(100, StoredModel.read(design.controller()).orElseThrow().swarm().agents());
  }

  /** At 80, steps 0 to 4 can leave one step's work to everyone, and step 5 then needs 200. */
  @Test
  void aLimitThatCannotBeMetGivesItsFirstStepAndTheNearest() {
    assertRefused(PUMPS + limit("max: 80"), "by step 5", "raise objective.max to 100.");
    assertRefused(PUMPS + limit("max: 70"), "by step 4", "raise objective.max to 100.");
    assertRefused(PUMPS + limit("max: 80 + 2*t"), "raise objective.max by 15 everywhere");
    assertRefused(PUMPS + limit("min: 250"), "by step 0", "lower objective.min to 200.");
    assertEquals(
        100, series(design(PUMPS + limit("max: 100")).solution().planned(), "power")[0], 0.1);
  }

  @Test
  void aDoorThatIsTooNarrowIsRefused() {
    assertRefused(
        """
        plant: {type: grid, rows: ["..."], slip: 0, zones: {door: col == 1}}
        swarm: {agents: 12}
        initial: [1, 0, 0]
        forbid: t == 4 and col < 2
        objective: {type: limit, per: door, max: "if(door, 2, 12)"}
        horizon: 4
        """,
        "by step 3",
        "raise objective.max by 2");
  }

  @Test
  void aLimitThatOnlyTheFirstCyclesCanMeetIsRefused() {
    String tank =
        """
        plant:
          type: equations
          state: {level: {range: [0, 20], points: 21}}
          action: {fill: {values: [0, 2]}}
          next: {level: level + fill - 1}
        initial: {forbid: level < 20}
        forbid: level < 1
        objective: {type: limit, output: fill, max: 0.8, risk: expected}
        """;
    assertRefused(tank + "horizon: 4\nthen: repeat", "in every cycle", "to 1.");
    assertRefused(tank + "horizon: infinite", "in the long run", "to 1.");
  }

  @Test
  void narrowerLimitsAreSolvedFromEarlierPricesInFewerSteps() {
    FleetProblem problem = FleetProblem.of(Scenario.parse(PUMPS + limit("max: 130")));
    PriceSolver solver =
        new PriceSolver(
            problem.classes(),
            problem.losses(),
            problem.scenario().schedule(),
            problem.scenario().location());
    PricedPlan first = solver.solve(problem.losses(), List.of(), Optional.empty(), Progress.NONE);
    PopulationLoss stated = problem.losses().get(0);
    List<PopulationLoss> narrower =
        List.of(
            stated.withMoves(
                stated.moves().stream()
                    .<MoveLoss>map(loss -> loss.limit().orElseThrow().narrowed(0, 0.02))
                    .toList()));
    PricedPlan warm = solver.solve(narrower, first.prices(), Optional.empty(), Progress.NONE);
    PricedPlan cold = solver.solve(narrower, List.of(), Optional.empty(), Progress.NONE);
    assertEquals(1.28, warm.measured(0, 0)[0], 1.28e-3);
    assertEquals(cold.cost(), warm.cost(), 1e-3 * cold.cost());
    assertTrue(warm.iterations() < cold.iterations());
  }

  /** A second variable that never changes makes most states unreachable, and changes no figure. */
  @Test
  void statesThatNoAgentReachesChangeNothingAndStillGetALaw() {
    String padded =
        PUMPS
            .replace("state: {", "state: {tag: {range: [0, 299], points: 300}, ")
            .replace("next: {", "next: {tag: tag, ")
            .replace("[0, 0, 0, 1]", "{forbid: tag > 0 or left < 3}");
    Design plain = design(PUMPS + limit("max: 130"));
    Design large = design(padded + limit("max: 130"));
    assertEquals(plain.cost(), large.cost(), 1e-6);
    for (int t = 0; t < 3; t++) {
      assertEquals(
          ((TableLaw) plain.controller().law()).probability(t, 3, 1),
          ((TableLaw) large.controller().law()).probability(t, 4 * 299 + 3, 1),
          1e-6);
    }
  }

  @Test
  void theBuilderStatesWhatTheReaderDoes() {
    Scenario built =
        Scenario.parse(PUMPS).toBuilder()
            .objective(
                terms -> {
                  terms.limit("power").max("130").total().expected().from(1);
                  terms.track("power", "baseline", 1e-4).total().name("usual");
                  terms.congestion(0.01, "left");
                  terms.limitPer("if(left == 1, 40, 100)", "left");
                  terms.density("left").target(shares -> shares.cost("left")).weight(0.1);
                })
            .build();
    Design read =
        design(
            PUMPS
                + """
                objective:
                  - {type: limit, output: power, max: 130, total: true, risk: expected, from: 1}
                  - {type: track, output: power, reference: baseline, weight: 1e-4, total: true, name: usual}
                  - {type: congestion, per: left, weight: 0.01}
                  - {type: limit, per: left, max: "if(left == 1, 40, 100)"}
                  - {type: density, over: left, target: {cost: left}, weight: 0.1}
                """);
    assertEquals(read.solution().figures(), Synthesizer.synthesize(built).solution().figures());
    // The ideal action is uniform, so half of the pumps run.
    assertEquals(100, series(read.solution().planned(), "usual.reference")[3], 1e-9);
  }

  @Test
  void termsThatMakeNoSenseAreRefused() {
    assertRefused(PUMPS + limit("from: 1"), "neither min nor max");
    assertRefused(PUMPS + limit("min: 10*t, max: 45"), "at step 5", "is above its max");
    assertRefused(PUMPS + limit("max: 200, from: 8"), "Give a step from 0 to 7");
    assertRefused(PUMPS + limit("max: 200").replace("expected", "1.5"), "between 0 and 1");
    assertRefused(PUMPS + "objective: {type: limit, max: 3}", "neither output nor per");
    assertRefused(PUMPS + "objective: {type: congestion, per: run}", "depends on the action");
    assertRefused(PUMPS + "objective: {type: limit, per: left > 1, max: 50 + left}", "same group");
    assertRefused(PUMPS + "objective: []", "no terms");
  }
}
