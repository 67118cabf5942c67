package dev.formiga.simulator.metrics;

import dev.formiga.control.model.Simulation;
import dev.formiga.simulator.context.TrialContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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

  /**
   * The measurements of one class in each of the worlds that a run passes through. All list the
   * same forbidden sets, so that breaches add up over the whole run.
   */
  public static List<Measurements> ofWorlds(List<TrialContext> worlds) {
    List<List<ForbiddenSet>> sets =
        worlds.stream()
            .map(
                world -> ForbiddenSet.of(world.plant, world.controller.fitted.law(), world.written))
            .toList();
    Map<List<Object>, ForbiddenSet> suspended = new LinkedHashMap<>();
    sets.forEach(own -> own.forEach(set -> suspended.putIfAbsent(set.key(), set.suspended())));
    List<Measurements> all = new ArrayList<>();
    for (List<ForbiddenSet> own : sets) {
      Map<List<Object>, ForbiddenSet> listed = new LinkedHashMap<>(suspended);
      own.forEach(set -> listed.put(set.key(), set));
      all.add(
          new Measurements(
              worlds.get(all.size()), worlds.size() == 1 ? own : List.copyOf(listed.values())));
    }
    return all;
  }

  private Measurements(TrialContext context, List<ForbiddenSet> forbidden) {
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
    countsSwitches =
        (context.objective.isSteered() && context.plant.isFinite())
            || context.fleet.simulation().limits("switches");
    this.forbidden = forbidden;
  }

  /** Whether some condition or output depends on the action that an agent takes. */
  public boolean watchesActions() {
    return watchesActions;
  }
}
