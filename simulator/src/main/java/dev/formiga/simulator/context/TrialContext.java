package dev.formiga.simulator.context;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Faults;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Objective;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Reference;
import dev.formiga.control.model.Simulation;
import dev.formiga.control.model.plants.equations.EquationsPlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.TargetTrajectory;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.fleet.PayloadSourceFactory;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.space.Space;
import dev.formiga.simulator.Plan;
import dev.formiga.simulator.RunLength;
import dev.formiga.simulator.metrics.Channels;
import dev.formiga.simulator.metrics.ForbiddenSet;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is the same in every run of a trial. */
public final class TrialContext {
  private static final int MAX_COORDINATES = 1 << 22;

  /** What a random stream is for. */
  public enum Use {
    PLANTS,
    AGENTS,
    READINGS,
    BROADCASTER,
    FAULTS
  }

  /** The scenario with its true constants. */
  public final Scenario scenario;

  public final Plan plan;
  public final Plant plant;
  public final Space states;
  public final Space actions;
  public final Faults faults;
  public final List<Simulation.Never> conditions;
  public final List<ForbiddenSet> forbidden;
  public final Channels channels;
  public final TargetTrajectory targets;
  public final boolean shared;
  public final int agents;
  public final int plants;
  public final int steps;
  public final int runs;

  /** Whether every plant is always at a member of a finite space. */
  public final boolean onGrid;

  /** The constants that differ from plant to plant. */
  public final List<String> varied;

  /** The controller as agents run it. */
  public final Controller controller;

  /** The same, with its actions on the design model's grid if there is one. Costs come from it. */
  public final Controller gridded;

  /** The states at which the controller commands a move that this world's map blocks. */
  final BitSet commandsBlockedMoves;

  public final Objective.@Nullable Track track;
  public final Objective.@Nullable Density density;
  public final @Nullable Reference signal;
  public final BroadcasterModel broadcasterModel;
  public final PayloadSourceFactory payloadSources;
  private final @Nullable FiniteMdp mdp;

  /** Every member's point, one after another, or nothing if there are too many. */
  private final double[] coordinates;

  public TrialContext(Scenario written, Controller given, Plan plan) {
    scenario = written.withConstants(written.truth());
    this.plan = plan;
    plant = scenario.plant();
    states = plant.states();
    actions = plant.actions();
    faults = scenario.simulation().faults();
    conditions = scenario.simulation().conditions();
    channels = new Channels(states, actions);
    targets = new TargetTrajectory(scenario);
    shared = scenario.swarm().shared();
    agents = (int) scenario.swarm().agents();
    plants = shared ? 1 : agents;
    steps = RunLength.steps(scenario, plan);
    onGrid = plant instanceof FinitePlant && (plan.onModel() || !(plant instanceof EquationsPlant));
    varied = onGrid ? List.of() : List.copyOf(scenario.simulation().vary().keySet());
    Controller fitted = ControllerAdapter.of(given, scenario);
    gridded = ControllerAdapter.onGrid(fitted);
    controller = onGrid ? gridded : fitted;
    Objective objective = scenario.objective().orElse(null);
    track = objective instanceof Objective.Track goal ? goal : null;
    density = objective instanceof Objective.Density goal ? goal : null;
    signal = scenario.simulation().signal(scenario).orElse(null);
    mdp =
        plant instanceof FinitePlant
            ? new FiniteMdp(
                density == null ? scenario : forOneAgent(written).withConstants(written.truth()))
            : null;
    commandsBlockedMoves =
        mdp != null && gridded.law() instanceof FiniteLaw law
            ? mdp.plant().blockedMoves().statesCommandedBy(law)
            : new BitSet();
    broadcasterModel = BroadcasterModel.of(given, written);
    payloadSources = payloadSources(scenario, broadcasterModel.scenario(), plan);
    int listed =
        onGrid && (long) states.size() * states.dimension() <= MAX_COORDINATES ? states.size() : 0;
    coordinates = new double[listed * states.dimension()];
    for (int x = 0; x < listed; x++) states.point(x, coordinates, x * states.dimension());
    forbidden = ForbiddenSet.of(this, written);
    runs = RunLength.runs(this);
  }

  private static PayloadSourceFactory payloadSources(Scenario scenario, Scenario model, Plan plan) {
    if (plan.estimate() != Plan.Estimate.FILTER
        && !(scenario.swarm().shared() && scenario.sensors().isPresent())) {
      throw new InputException(
          "--estimate", "only a shared plant with a sensor is estimated", "Leave it out");
    }
    PayloadSourceFactory.Sight sight =
        switch (plan.estimate()) {
          case FILTER, BELIEF -> PayloadSourceFactory.Sight.FILTER;
          case RAW -> PayloadSourceFactory.Sight.RAW;
          case TRUTH -> PayloadSourceFactory.Sight.STATE;
        };
    return new PayloadSourceFactory(
        model,
        new PayloadSourceFactory.Options(
            scenario.sensors().isPresent() ? sight : PayloadSourceFactory.Sight.STATE,
            plan.estimate() == Plan.Estimate.BELIEF,
            scenario.simulation().feedback(),
            plan.particles()));
  }

  /** A density's target is the population's, so it costs a single agent nothing. */
  private static Scenario forOneAgent(Scenario scenario) {
    return Scenario.of(
        scenario.root().without("objective").without("simulation").with("ideal.state", "plant"));
  }

  /** Writes a member's point, more quickly than its space can. */
  public void point(int index, double[] point) {
    if (coordinates.length == 0) {
      states.point(index, point, 0);
    } else {
      for (int v = 0; v < point.length; v++) point[v] = coordinates[index * point.length + v];
    }
  }

  public boolean isFinite() {
    return mdp != null;
  }

  /** The design model of a finite plant. */
  public FiniteMdp mdp() {
    return Objects.requireNonNull(mdp);
  }

  /** Whether the trial has a cost. A population's is defined on the design model alone. */
  public boolean isCharged() {
    return onGrid || (track == null && density == null) || scenario.simulation().limits("cost");
  }

  /**
   * Whether the move from step t counts: a first cycle, or an endless run's settled second half.
   */
  public boolean countsTowardCost(int t) {
    return isCharged() && t >= firstCharged() && t < endCharged();
  }

  public int firstCharged() {
    return scenario.schedule().isEndless() ? steps / 2 : 0;
  }

  public int endCharged() {
    return scenario.schedule().isEndless() ? steps : Math.min(steps, scenario.schedule().horizon());
  }

  /** What the sum of the charges is divided by. */
  public int costDivisor() {
    return scenario.schedule().isEndless() ? endCharged() - firstCharged() : 1;
  }

  /** The scenario's own t at step t of a run. It starts again with each cycle. */
  public int tick(int t) {
    return scenario.schedule().isEndless() ? t : t % scenario.schedule().horizon();
  }

  public boolean hasFeedback() {
    return !shared
        && track != null
        && controller.tilt() != null
        && scenario.simulation().feedback();
  }

  /** Whether feedback takes the fleet where the design never planned to go. */
  public boolean feedbackDeviates() {
    return hasFeedback() && (hasLiveReference() || steps > scenario.schedule().horizon());
  }

  public boolean hasLiveReference() {
    return scenario.simulation().reference().isPresent();
  }

  /** Whether frames say more than which step it is. */
  public boolean needsReadings() {
    return shared || hasFeedback();
  }

  public boolean countsSwitches() {
    return track != null || scenario.simulation().limits("switches");
  }

  /** A stream that nothing else in the trial has. */
  @SuppressWarnings("EnumOrdinal")
  public Noise noise(int run, Use use, int index) {
    return new Noise(plan.seed(), (long) run << 36 | (long) use.ordinal() << 32 | index);
  }
}
