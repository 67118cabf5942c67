package dev.formiga.simulator;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.Series;

/** Small scenarios, each without its swarm and simulation. */
final class TestScenarios {
  static final String MARKOV =
      """
      plant:
        type: markov
        states: [low, mid, high]
        actions: [wait, push]
        transitions:
          wait: [[0.9, 0.1, 0], [0.5, 0.5, 0], [0, 0.6, 0.4]]
          push: [[0.2, 0.7, 0.1], [0, 0.3, 0.7], [0.1, 0, 0.9]]
      ideal: {state: [1, 3, 6], action: [2, 1]}
      initial: [5, 4, 1]
      effort: 0.7
      horizon: 4
      """;

  static final String GRID =
      """
      plant: {type: grid, slip: 0.2, rows: ["....", ".#..", "...."]}
      ideal: {state: {cost: abs(row - 2) + abs(col - t/2)}}
      horizon: 6
      """;

  static final String GENES =
      """
      plant: {type: boolean, rules: {a: "!c", b: a & u, c: b | c, d: "!d"}, inputs: [u], flip: 0.05}
      ideal: {state: {cost: 2*c - a}}
      horizon: 5
      """;

  static final String TANK =
      """
      plant:
        type: equations
        constants: {kept: 0.8}
        state: {level: {range: [-2, 12], points: 71}}
        action: {pump: {values: [0, 1]}}
        next: {level: {mean: kept*level + 2*pump, std: 0.3}}
      ideal: {state: {normal: {level: {mean: 5 + sin(t/2), std: 1}}}}
      initial: {normal: {level: {mean: 4, std: 0.4}}}
      horizon: 12
      """;

  static final String CART =
      """
      plant: {type: linear, A: [[1, 0.2], [0, 0.9]], B: [[0], [0.3]], noise: [[0.002, 0.001], [0.001, 0.01]]}
      ideal:
        state: {mean: [1, 0], covariance: [[0.1, 0], [0, 0.5]]}
        action: {mean: [0.2], covariance: [[2]]}
      initial: {mean: [0, 0.5], covariance: [[0.05, 0], [0, 0.02]]}
      horizon: 10
      """;

  static final String HEATERS =
      """
      plant:
        type: equations
        constants: {gain: 1}
        state: {temp: {range: [-1, 11], points: 25}, on: {values: [0, 1]}}
        action: {heat: {values: [0, 1]}}
        next: {temp: {mean: temp + 0.5*gain*heat - 0.5*(1 - heat)}, on: {mean: heat}}
      ideal: {action: {cost: abs(heat - on), forbid: (temp > 8.9)*heat + (temp < 1.1)*(1 - heat)}}
      objective: {type: track, output: on, reference: 0.5 + 0.1*sin(t/3), weight: 200}
      initial: {forbid: (temp < 3) + (temp > 7)}
      horizon: 30
      safe_action: nominal
      """;

  private TestScenarios() {}

  static String swarm(long agents, boolean shared) {
    return "swarm: {agents: "
        + agents
        + ", coupling: "
        + (shared ? "shared" : "independent")
        + "}\n";
  }

  /** Designs a controller, and forgets its cost, so that the forecast must find it. */
  static Outcome run(String yaml, Plan plan) {
    Scenario scenario = Scenario.parse(yaml);
    return new Trial(scenario, Synthesizer.synthesize(scenario).controller(), plan).run();
  }

  static double[] means(Outcome outcome, String name) {
    return outcome.series().stream()
        .filter(series -> series.name().equals(name))
        .map(Series::mean)
        .findFirst()
        .orElseThrow();
  }
}
