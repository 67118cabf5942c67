package dev.formiga.simulator.metrics;

import dev.formiga.control.model.Simulation;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.context.TrialContext;
import java.util.List;

/** What a trial measures and watches for in each of its runs. Threads may share it. */
public final class Measurements {
  /** What the broadcasters have warned of. The first class keeps it for the fleet. */
  public final FeedbackConcerns concerns = new FeedbackConcerns();

  public final Channels channels;

  /** The conditions that the scenario requires never to hold. */
  public final List<Simulation.Never> conditions;

  /** Whether each agent's changes of action are counted. */
  public final boolean countsSwitches;

  /** Measures the named outputs of the simulated plants. */
  public final OutputMeter meter;

  final FleetOutputs outputs;
  final List<ForbiddenSet> forbidden;
  private final boolean watchesActions;

  /** Takes the scenario as it was written, since true constants do not change what is wanted. */
  public Measurements(TrialContext context, Scenario written) {
    Simulation simulation = context.scenario.simulation();
    outputs = new FleetOutputs(context.fleet);
    channels =
        new Channels(
            context.plant.states,
            context.plant.actions,
            context.objective.terms.size(),
            outputs.totals.stream().map(FleetOutputs.Total::name).toList(),
            context.fleet.isMixed());
    meter = new OutputMeter(context, channels, context.plant.varied);
    conditions = simulation.conditions();
    watchesActions =
        meter.readsActions() || conditions.stream().anyMatch(Simulation.Never::namesAction);
    countsSwitches = context.objective.isSteered() || context.fleet.simulation().limits("switches");
    forbidden = ForbiddenSet.of(context.plant, context.controller.fitted.law(), written);
  }

  /** Whether some condition or output depends on the action that an agent takes. */
  public boolean watchesActions() {
    return watchesActions;
  }
}
