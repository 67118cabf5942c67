package dev.formiga.simulator;

import dev.formiga.control.io.InputException;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.engine.RunFactory;
import dev.formiga.simulator.metrics.Measurements;
import org.jspecify.annotations.Nullable;

/** Decides whether a trial moves each agent or only counts them. */
final class EngineChoice {
  private EngineChoice() {}

  /** The engine that was asked for, or the quickest that applies. */
  static RunFactory choose(Plan.Engine asked, TrialContext context, Measurements measurements) {
    String obstacle = obstacle(context);
    if (asked == Plan.Engine.COUNTS && obstacle != null) throw refuseCounts(obstacle);
    boolean counted = isCounted(asked, context);
    return counted && !context.size.shared
        ? RunFactory.counts(context, measurements)
        : RunFactory.perAgent(context, counted && context.size.agents > 1);
  }

  /** Whether the trial keeps only the numbers of agents, and not each one. */
  static boolean isCounted(Plan.Engine asked, TrialContext context) {
    return obstacle(context) == null
        && (asked == Plan.Engine.COUNTS || (asked == Plan.Engine.AUTO && context.size.agents > 1));
  }

  static InputException refuseCounts(String obstacle) {
    return new InputException(
        "`engine counts`", "agents cannot be counted: " + obstacle, "Leave out `engine`");
  }

  /** Why the agents are not all alike, or null if they are. */
  private static @Nullable String obstacle(TrialContext context) {
    if (context.faults.any()) return "faults treat each of them differently";
    if (context.fleet.simulation().limits("switches")) return "switches needs each one's past";
    if (context.scenario.robotsBlock()) return "they block each other";
    if (context.fleet.measuresFloor()) return "a figure of the floor needs each one's past";
    if (!context.plant.isFinite()) return "the plant has no finite set of states";
    if (context.controller.fitted.law().finite().isEmpty())
      return "their actions are continuous, except with `the model as the plant`";
    return context.size.shared || context.plant.onGrid
        ? null
        : "their states are continuous, except with `the model as the plant`";
  }
}
