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
  private static final int LINE_BYTES = 700;

  private static final int AGENT_BYTES = 500;
  private static final int GUIDANCE_BYTES = 1 << 20;

  /** The engine that the plan asks for, or the quickest that applies. */
  public static RunFactory choose(TrialContext world) {
    String obstacle = obstacle(world);
    Plan.Engine asked = world.plan.engine();
    if (asked == Plan.Engine.COUNTS && obstacle != null) throw refuse(obstacle);
    if (obstacle != null) return points(world);
    boolean counts = isCounted(world);
    if (world.shared) return points(world, counts && world.agents > 1);
    return counts ? counts(world) : points(world);
  }

  /** Whether the trial keeps only the numbers of agents, and not each one. */
  public static boolean isCounted(TrialContext world) {
    Plan.Engine asked = world.plan.engine();
    return obstacle(world) == null
        && (asked == Plan.Engine.COUNTS || (asked == Plan.Engine.AUTO && world.agents > 1));
  }

  public static InputException refuse(String obstacle) {
    return new InputException(
        "--engine counts", "agents cannot be counted: " + obstacle, "Leave out --engine");
  }

  /** Why agents are not all alike, or null if they are. */
  private static @Nullable String obstacle(TrialContext world) {
    if (world.faults.any()) return "faults treat each of them differently";
    if (world.scenario.simulation().limits("switches")) return "switches needs each one's past";
    if (!world.isFinite()) return "a linear plant has no finite set of states";
    if (!(world.controller.law() instanceof FiniteLaw))
      return "their actions are continuous, except with --plant model";
    return world.shared || world.onGrid
        ? null
        : "their states are continuous, except with --plant model";
  }

  /** The engine that serves every trial. */
  public static RunFactory points(TrialContext world) {
    return points(world, false);
  }

  private static RunFactory points(TrialContext world, boolean counted) {
    InitialStateSampler start = start(world);
    SensorModel senses = new SensorModel(world);
    boolean faulty = world.faults.any();
    double items = counted ? world.actions.size() : world.agents;
    boolean lines = world.faults.link().isRandom() || world.faults.crew().late() > 0;
    double perAgent =
        8
            + 16 * world.actions.dimension()
            + (!faulty ? 0 : AGENT_BYTES + 8 * world.actions.size() + (lines ? LINE_BYTES : 0));
    double perPlant = 12 + 8 * (world.states.dimension() + world.varied.size());
    double bytes =
        items * perAgent
            + world.plants * perPlant
            + (world.density == null ? 0 : 4.0 * world.states.size())
            + overhead(world);
    return new RunFactory(
        faulty ? "fleet" : counted ? "counts" : "agents",
        bytes,
        items,
        site ->
            new PerAgentRun(
                site,
                start,
                senses,
                counted,
                squads ->
                    faulty
                        ? new FaultyFleet(site, senses, squads, FaultyLinks.Witness.NONE)
                        : new IdealFleet(site, squads, counted)));
  }

  public static InitialStateSampler start(TrialContext world) {
    return world.onGrid
        ? InitialStateSampler.of(world.states, world.problem().initial())
        : InitialStateSampler.of(world.scenario, world.varied);
  }

  private static RunFactory counts(TrialContext world) {
    SensorModel senses = new SensorModel(world);
    boolean once = world.agents >= MANY && isTabular(world);
    PerStep<Optional<SuccessorTable>> tables =
        new PerStep<>(
            once && world.problem().plant().changesWithTime(),
            tick ->
                Optional.ofNullable(
                    once
                        ? SuccessorTable.of(world.problem().kernel(tick), 16.0 * world.agents)
                        : null));
    var unused = tables.at(0);
    double flows =
        Math.min(
            world.agents,
            (double) world.states.size()
                * world.actions.size()
                * world.problem().kernel(0).rowSize());
    return new RunFactory(
        "counts",
        12.0 * world.states.size() + 64 * flows + overhead(world),
        flows,
        site -> new MultinomialRun(site, senses, tables));
  }

  /** Whether flows from state to state, with their mean costs, tell all that is asked. */
  private static boolean isTabular(TrialContext world) {
    return !world.problem().ideals().conditional()
        && world.conditions.stream().noneMatch(Simulation.Never::namesAction);
  }

  private static double overhead(TrialContext world) {
    return world.hasFeedback() || world.scenario.sensors().isPresent() ? GUIDANCE_BYTES : 2048;
  }
}
