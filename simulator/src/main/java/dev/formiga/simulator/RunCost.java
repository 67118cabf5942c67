package dev.formiga.simulator;

import dev.formiga.control.filter.FilterOptions;
import dev.formiga.control.filter.Filters;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.context.TrialContext;

/**
 * Estimates the work in one step of one run from the job's sizes alone, so that the default number
 * of runs is the same on every machine. The unit is one agent's draw and move on the true plant.
 */
final class RunCost {
  /** What a step costs whatever its size, in statistics, random streams and scheduling. */
  private static final double STEP = 20;

  /** A broadcaster's reading and frame, with a shared plant's row of the design model. */
  private static final double BROADCAST = 60;

  /** An agent with its own receiver, under virtual time. */
  private static final double FAULTY_AGENT = 6;

  /** Drawing the number of agents that make one move. */
  private static final double FLOW = 0.6;

  /** Feedback's work for one pair of a state and an action. */
  private static final double FEEDBACK_PAIR = 5;

  /** Moving and weighing one variable of one particle. */
  private static final double PARTICLE = 0.2;

  private RunCost() {}

  static double ofStep(TrialContext context, Plan plan) {
    double pairs = (double) context.plant.states.size() * context.plant.actions.size();
    double variables = context.plant.states.dimension();
    double agents = context.size.agents * Math.max(1, variables / 2);
    // A run on a grid may begin with a pass over the states.
    double work =
        STEP
            + (context.plant.onGrid
                ? context.plant.states.size() / 10.0 / context.timeline.steps
                : 0);
    if (context.faults.any()) {
      work += BROADCAST + FAULTY_AGENT * agents;
    } else if (!EngineChoice.isCounted(plan.engine(), context)) {
      work += agents;
    } else if (context.size.shared) {
      work += context.plant.actions.size();
    } else {
      work += Math.min(2 * agents, FLOW * pairs * context.plant.mdp().kernel(0).rowSize());
    }
    if (context.broadcaster.hasFeedback) work += FEEDBACK_PAIR * pairs;
    if (context.size.shared)
      work +=
          BROADCAST * variables
              + PARTICLE * variables * particles(context.broadcaster.scenario, plan);
    return work;
  }

  /** The particles of a shared plant's filter, or 0 if it has none or an exact one. */
  private static double particles(Scenario model, Plan plan) {
    boolean filtered =
        plan.estimate() == Plan.Estimate.FILTER || plan.estimate() == Plan.Estimate.BELIEF;

    if (!filtered || model.sensors().isEmpty()) return 0;
    if (plan.particles() > 0) return plan.particles();
    return Filters.isKalman(model) ? 0 : FilterOptions.PARTICLES;
  }
}
