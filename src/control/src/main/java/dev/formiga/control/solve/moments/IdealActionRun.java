package dev.formiga.control.solve.moments;

import dev.formiga.control.scenario.PlanStart;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.Sampler;
import java.util.List;

/** How a class with continuous states runs when nothing steers it, which gives the baseline. */
public final class IdealActionRun {
  private IdealActionRun() {}

  /**
   * A class's scenario, from the states that it would have if it had never been steered. They
   * differ from its first states only in a plan that takes over a run.
   */
  public static Scenario scenario(Scenario fleet, int agentClass) {
    Scenario own = fleet.classes().get(agentClass).scenario().forOneAgent();
    PlanStart start = fleet.planStart().orElse(null);
    if (start == null) return own;
    PlanStart.ClassStart carried = start.classes().get(agentClass);
    PlanStart.ClassStart unsteered =
        new PlanStart.ClassStart(carried.agents(), carried.baseline(), new double[0]);
    return own.toBuilder().takeOver(new PlanStart(start.step(), List.of(unsteered))).build();
  }

  /** Draws a class's ideal action. Its step is the scenario's t. */
  public static Sampler sampler(Scenario own) {
    return AgentModel.of(own).idealSamplers().get();
  }
}
