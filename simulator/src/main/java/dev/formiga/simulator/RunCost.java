package dev.formiga.simulator;

import dev.formiga.control.filter.FilterOptions;
import dev.formiga.control.filter.Filters;
import dev.formiga.control.scenario.Scenario;

/**
 * Estimates the work in one step of one run from the job's sizes alone, so that the default number
 * of runs is the same on every machine. The unit is one agent's draw and move on the true plant.
 */
final class RunCost {
  /** What a step costs whatever its size: tallies, the stream and the scheduling. */
  private static final double STEP = 20;

  /** A shared plant's reading, frame and row of the design model. */
  private static final double SHARED_STEP = 60;

  /** An agent with its own receiver, under virtual time. */
  private static final double FAULTY_AGENT = 6;

  /** Drawing the flows from one occupied state under one action. */
  private static final double COUNTED_PAIR = 3;

  /** Feedback's work for one pair of a state and an action. */
  private static final double FEEDBACK_PAIR = 5;

  private static final double PARTICLE = 0.2;

  private RunCost() {}

  static double ofStep(World world) {
    double pairs = (double) world.states.size() * world.actions.size();
    // Each agent's work grows with the variables that it moves.
    double agents = world.agents * Math.max(1, world.states.dimension() / 2.0);
    double work = STEP;
    if (world.faults.any()) work += FAULTY_AGENT * agents;
    else if (!Engine.isCounted(world)) work += agents;
    else if (world.shared) work += COUNTED_PAIR * world.actions.size();
    else work += COUNTED_PAIR * Math.min(world.agents, pairs);
    if (world.hasFeedback()) work += FEEDBACK_PAIR * pairs;
    return world.shared ? work + SHARED_STEP + PARTICLE * particles(world) : work;
  }

  /** The particles of a shared plant's filter, or 0 if it has none or an exact one. */
  private static double particles(World world) {
    Plan plan = world.plan;
    boolean filtered =
        plan.estimate() == Plan.Estimate.FILTER || plan.estimate() == Plan.Estimate.BELIEF;
    Scenario model = world.broadcasterModel.scenario();
    if (!filtered || model.sensors().isEmpty()) return 0;
    if (plan.particles() > 0) return plan.particles();
    return Filters.isKalman(model) ? 0 : FilterOptions.PARTICLES;
  }
}
