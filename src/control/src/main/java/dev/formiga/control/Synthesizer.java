package dev.formiga.control;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.synthesis.Backward;
import dev.formiga.control.synthesis.Independent;
import dev.formiga.control.synthesis.Problem;
import dev.formiga.control.synthesis.Projection;
import dev.formiga.control.synthesis.Solution;
import dev.formiga.control.synthesis.Solver;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;

/** Turns a scenario into a controller, by the method that the scenario calls for. */
public final class Synthesizer {
  private final Scenario scenario;
  private final Solver solver;
  private final SafeAction safeAction;

  /** Builds the model. */
  public Synthesizer(Scenario scenario) {
    this.scenario = scenario;
    Problem problem = new Problem(scenario);
    solver = new Backward(new Independent(problem, Projection.FREE));
    safeAction = scenario.safeAction().orElseGet(() -> Nominal.of(problem));
  }

  /** Designs the controller for a scenario. */
  public static Design synthesize(Scenario scenario) {
    return new Synthesizer(scenario).solve(Progress.NONE);
  }

  /** Designs the controller, afresh on every call. */
  public Design solve(Progress progress) {
    Solution solution = solver.solve(progress);
    return new Design(
        new Controller(
            solution.law(), scenario.schedule(), scenario.swarm(), safeAction, solution.tilt()),
        solution);
  }
}
