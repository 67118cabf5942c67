package dev.formiga.control.solve.traffic;

import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Lanes in a winding corridor that is two cells wide, and that robots must use both ways. */
class LanesTest {
  private static final String CORRIDOR =
      """
      plant:
        type: grid
        rows:
          - ".............."
          - ".............."
          - "############.."
          - ".............."
          - ".............."
          - "..############"
          - ".............."
          - ".............."
        slip: 0.02
        state: {loaded: {values: [0, 1]}}
        next: {loaded: "if(row < 2 and col == 0, 1, if(row > 5 and col == 13, 0, loaded))"}
      swarm: {agents: 12}
      cost: -loaded*(row > 5 and col == 13)
      objective: {type: traffic}
      horizon: infinite
      """;

  @Test
  void robotsThatKeepToOneSideDeliverAndWinOverThoseThatIgnoreTheCrowd() {
    Scenario scenario = Scenario.parse(CORRIDOR);
    TrafficModel model = new TrafficModel(scenario.location(), List.of(new FiniteMdp(scenario)));
    LoneRobot robot = new LoneRobot(model);
    LoneRobot.Evaluation lone = robot.best();
    Errands errands = new Errands(model, lone.law, lone.spread());
    Lanes lanes = new Lanes(model, errands, lone.law, lone.meanGains());
    double[][] oneSided = robot.tilt(lanes.strictlyToOneSide(new Noise(1, 0)), 0.67);

    // A lap along the walls passes each of the 88 cells once. Others delay a robot by under a
    // third.
    double deliveries =
        new RehearsedFleet(model, oneSided, 20_000, new Noise(2, 0)).mean(model.gain);
    assertTrue(deliveries > 0.75 / 88, "deliveries of a robot " + deliveries);
    LawSelection selection = new LawSelection(model, StageSizes.of(model, robot.operations()), 3);
    assertSame(oneSided, selection.winner(List.of(lone.law, oneSided)));
  }
}
