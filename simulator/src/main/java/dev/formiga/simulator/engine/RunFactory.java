package dev.formiga.simulator.engine;

import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.fleet.FaultyFleet;
import dev.formiga.simulator.fleet.FaultyLinks;
import dev.formiga.simulator.fleet.IdealFleet;
import dev.formiga.simulator.fleet.SensorModel;
import dev.formiga.simulator.metrics.FloorMeter;
import dev.formiga.simulator.metrics.Measurements;
import dev.formiga.simulator.run.RunContext;
import java.util.Optional;
import java.util.function.Function;

/**
 * A way to make a trial's runs.
 *
 * @param name the engine's name in a result
 * @param bytes about how much memory one run takes
 * @param draws about how many draws one run makes in a step
 */
public record RunFactory(
    String name, double bytes, double draws, Function<RunContext, ClosedLoopRun> runs) {
  /**
   * From this many agents on, each state's agents are split straight among its successors, and each
   * flow is charged the mean cost of the actions that could have caused it.
   */
  private static final int MANY = 100_000;

  /** The memory that an agent needs for a receiver of its own, on top of AGENT_BYTES. */
  private static final int RECEIVER_BYTES = 700;

  private static final int AGENT_BYTES = 500;
  private static final int PAYLOAD_SOURCE_BYTES = 1 << 20;

  /** The general engine. If {@code counted}, a shared plant's agents are counted by action. */
  public static RunFactory perAgent(TrialContext context, boolean counted) {
    InitialStateSampler start = context.plant.initialStates();
    SensorModel sensorModel = new SensorModel(context);
    boolean faulty = context.faults.any();
    double items = counted ? context.plant.actions.size() : context.size.agents;
    boolean ownReceivers = context.faults.link().isRandom() || context.faults.agents().late() > 0;
    double agentBytes =
        12
            + 16 * context.plant.actions.dimension()
            + (!faulty
                ? 0
                : AGENT_BYTES
                    + 8 * context.plant.actions.size()
                    + (ownReceivers ? RECEIVER_BYTES : 0));
    double plantBytes =
        12 + 8 * (context.plant.states.dimension() + 2 * context.plant.varied.size());
    double bytes =
        items * agentBytes
            + context.size.plants * plantBytes
            + (context.objective.countsStates() ? 4.0 * context.plant.states.size() : 0)
            + FloorMeter.bytes(context)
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
                        ? new FaultyFleet(
                            run, sensorModel, actionBlocks, FaultyLinks.AgentListener.NONE)
                        : new IdealFleet(run, actionBlocks, counted)));
  }

  /** The engine that keeps only the number of independent agents in each state. */
  public static RunFactory counts(TrialContext context, Measurements measurements) {
    SensorModel sensorModel = new SensorModel(context);
    // One split does not say which agent took which action, so nothing may need to know that.
    boolean splitsOnce =
        context.size.agents >= MANY
            && !context.plant.mdp().ideals().conditional()
            && !measurements.watchesActions();
    PerStep<Optional<SuccessorTable>> tables =
        new PerStep<>(
            splitsOnce && context.plant.mdp().plant().changesWithTime(),
            tick ->
                Optional.ofNullable(
                    splitsOnce
                        ? SuccessorTable.of(
                            context.plant.mdp().kernel(tick), 16.0 * context.size.agents)
                        : null));
    var unused = tables.at(0);
    double flows =
        Math.min(
            context.size.agents,
            (double) context.plant.states.size()
                * context.plant.actions.size()
                * context.plant.mdp().kernel(0).rowSize());
    return new RunFactory(
        "counts",
        12.0 * context.plant.states.size() + 64 * flows + overhead(context),
        flows,
        run -> new FlowRun(run, sensorModel, tables));
  }

  private static double overhead(TrialContext context) {
    return context.broadcaster.hasFeedback || context.scenario.sensors().isPresent()
        ? PAYLOAD_SOURCE_BYTES
        : 2048;
  }
}
