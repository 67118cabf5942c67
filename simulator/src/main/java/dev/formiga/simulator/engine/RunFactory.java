package dev.formiga.simulator.engine;

import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Simulation;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.simulator.Plan;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.fleet.FaultyFleet;
import dev.formiga.simulator.fleet.FaultyLinks;
import dev.formiga.simulator.fleet.IdealFleet;
import dev.formiga.simulator.fleet.SensorModel;
import dev.formiga.simulator.run.RunContext;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A way to make a trial's runs.
 *
 * @param name as a result gives it
 * @param bytes about how much memory one run takes
 * @param draws about how many draws one run makes in a step
 */
public record RunFactory(
    String name, double bytes, double draws, Function<RunContext, ClosedLoopRun> runs) {
  /** From this many agents on, counts are split once, and charged the mean over their actions. */
  private static final int MANY = 100_000;

  /** A real agent with its own receiver, and what one that shares a receiver needs. */
  private static final int RECEIVER_BYTES = 700;

  private static final int AGENT_BYTES = 500;
  private static final int PAYLOAD_SOURCE_BYTES = 1 << 20;

  /** The engine that the plan asks for, or the quickest that applies. */
  public static RunFactory choose(TrialContext context) {
    String obstacle = obstacle(context);
    Plan.Engine asked = context.plan.engine();
    if (asked == Plan.Engine.COUNTS && obstacle != null) throw refuse(obstacle);
    if (obstacle != null) return perAgent(context);
    boolean counts = isCounted(context);
    if (context.shared) return perAgent(context, counts && context.agents > 1);
    return counts ? counts(context) : perAgent(context);
  }

  /** Whether the trial keeps only the numbers of agents, and not each one. */
  public static boolean isCounted(TrialContext context) {
    Plan.Engine asked = context.plan.engine();
    return obstacle(context) == null
        && (asked == Plan.Engine.COUNTS || (asked == Plan.Engine.AUTO && context.agents > 1));
  }

  public static InputException refuse(String obstacle) {
    return new InputException(
        "--engine counts", "agents cannot be counted: " + obstacle, "Leave out --engine");
  }

  /** Why agents are not all alike, or null if they are. */
  private static @Nullable String obstacle(TrialContext context) {
    if (context.faults.any()) return "faults treat each of them differently";
    if (context.scenario.simulation().limits("switches")) return "switches needs each one's past";
    if (!context.isFinite()) return "a linear plant has no finite set of states";
    if (!(context.controller.law() instanceof FiniteLaw))
      return "their actions are continuous, except with --plant model";
    return context.shared || context.onGrid
        ? null
        : "their states are continuous, except with --plant model";
  }

  /** The engine that serves every trial. */
  public static RunFactory perAgent(TrialContext context) {
    return perAgent(context, false);
  }

  private static RunFactory perAgent(TrialContext context, boolean counted) {
    InitialStateSampler start = start(context);
    SensorModel sensorModel = new SensorModel(context);
    boolean faulty = context.faults.any();
    double items = counted ? context.actions.size() : context.agents;
    boolean ownReceivers = context.faults.link().isRandom() || context.faults.crew().late() > 0;
    double agentBytes =
        8
            + 16 * context.actions.dimension()
            + (!faulty
                ? 0
                : AGENT_BYTES + 8 * context.actions.size() + (ownReceivers ? RECEIVER_BYTES : 0));
    double plantBytes = 12 + 8 * (context.states.dimension() + context.varied.size());
    double bytes =
        items * agentBytes
            + context.plants * plantBytes
            + (context.density == null ? 0 : 4.0 * context.states.size())
            + overhead(context);
    return new RunFactory(
        faulty ? "fleet" : counted ? "counts" : "agents",
        bytes,
        items,
        run ->
            new PerAgentRun(
                run,
                start,
                sensorModel,
                counted,
                actionBlocks ->
                    faulty
                        ? new FaultyFleet(run, sensorModel, actionBlocks, FaultyLinks.Listener.NONE)
                        : new IdealFleet(run, actionBlocks, counted)));
  }

  public static InitialStateSampler start(TrialContext context) {
    return context.onGrid
        ? InitialStateSampler.of(context.states, context.mdp().initial())
        : InitialStateSampler.of(context.scenario, context.varied);
  }

  private static RunFactory counts(TrialContext context) {
    SensorModel sensorModel = new SensorModel(context);
    boolean once = context.agents >= MANY && isTabular(context);
    PerStep<Optional<SuccessorTable>> tables =
        new PerStep<>(
            once && context.mdp().plant().changesWithTime(),
            tick ->
                Optional.ofNullable(
                    once
                        ? SuccessorTable.of(context.mdp().kernel(tick), 16.0 * context.agents)
                        : null));
    var unused = tables.at(0);
    double flows =
        Math.min(
            context.agents,
            (double) context.states.size()
                * context.actions.size()
                * context.mdp().kernel(0).rowSize());
    return new RunFactory(
        "counts",
        12.0 * context.states.size() + 64 * flows + overhead(context),
        flows,
        run -> new MultinomialRun(run, sensorModel, tables));
  }

  /** Whether flows from state to state, with their mean costs, tell all that is asked. */
  private static boolean isTabular(TrialContext context) {
    return !context.mdp().ideals().conditional()
        && context.conditions.stream().noneMatch(Simulation.Never::namesAction);
  }

  private static double overhead(TrialContext context) {
    return context.hasFeedback() || context.scenario.sensors().isPresent()
        ? PAYLOAD_SOURCE_BYTES
        : 2048;
  }
}
