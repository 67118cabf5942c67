package dev.formiga.simulator;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.transport.Subscription;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Faults;
import dev.formiga.fleet.broadcast.BroadcastTiming;
import dev.formiga.fleet.dashboard.Watch;
import dev.formiga.fleet.status.Waits;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.engine.ClosedLoopRun;
import dev.formiga.simulator.engine.PerAgentRun;
import dev.formiga.simulator.engine.RunFactory;
import dev.formiga.simulator.fleet.SensorModel;
import dev.formiga.simulator.live.LiveFleet;
import dev.formiga.simulator.live.MqttFleet;
import dev.formiga.simulator.live.RemoteFleet;
import dev.formiga.simulator.metrics.Channels;
import dev.formiga.simulator.metrics.PathRecorder;
import dev.formiga.simulator.metrics.RunTotals;
import dev.formiga.simulator.metrics.StepStats;
import dev.formiga.simulator.result.AgentPaths;
import dev.formiga.simulator.result.Setup;
import dev.formiga.simulator.run.Departure;
import dev.formiga.simulator.run.RunContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * One run of a trial in real time, with its readings and frames passing through an MQTT broker. It
 * always uses the {@linkplain LinkOptions#asSimulated simulated fleet} of the name that it is
 * given.
 */
public final class LiveTrial {
  /** The limit on agents, which all take turns on one thread in every step. */
  private static final int MAX_AGENTS = 100_000;

  private static final Duration LISTEN = Duration.ofMillis(300);

  private static final double MAX_WARM_UP_DRAWS = 1e5;

  private final Trial trial;

  /** The context of the first class, which has what concerns the whole fleet. */
  private final TrialContext context;

  private long actions;

  /** Is told of each step as it ends. */
  @FunctionalInterface
  public interface Observer {
    /**
     * Takes the means of the state's variables, their targets or NaN, and the action's means. Of a
     * mixed fleet they are the first class's.
     */
    void step(int t, double[] state, double[] target, double[] action);

    /** Takes the paths up to this step, if the trial {@linkplain Trial#withPaths records} them. */
    default void paths(int t, AgentPaths paths) {}
  }

  /**
   * Prepares a trial of one run. With no period in its scenario or controller, it runs at 10 Hz.
   *
   * @param rate steps a second, which must agree with the period; or 0
   * @throws InputException if it cannot run live
   */
  public LiveTrial(Trial trial, double rate) {
    this.trial = trial;
    context = trial.contexts.get(0);
    if (trial.runs != 1)
      throw new InputException("`runs`", "a live trial is one run", "Leave it out");
    if (trial.plan().engine() == Plan.Engine.COUNTS)
      throw EngineChoice.refuseCounts("each live agent makes its own draws");
    if (!context.controller.given.hasSafeAction()) {
      throw context
          .scenario
          .location()
          .error(
              "the controller has no safe action, so it may not run live",
              "Add safe_action to the scenario");
    }
    Limits.require(
        "`agents`",
        (double) context.fleet.swarm().agents(),
        MAX_AGENTS,
        "live agents",
        "Try fewer, or leave virtual time on");
    var unused = BroadcastTiming.of(rate).period(context.controller.fitted);
  }

  /**
   * Runs the plant, a broadcaster and the agents, each on a connection of its own.
   *
   * @throws InputException if another simulation is using the fleet's name
   */
  public Recording run(LinkOptions options, Observer observer)
      throws IOException, InterruptedException {
    List<LiveFleet> classes = new ArrayList<>();
    try (Link link = Link.open(options.asSimulated())) {
      for (TrialContext each : trial.contexts)
        classes.add(new LiveFleet(each, link.options(), replans()));
      warmUp();
      requireUnused(link.await(MqttFleet.PATIENCE));
      return play(link, classes, SimulatedPlanner.Mode.BACKGROUND, observer);
    } finally {
      classes.forEach(LiveFleet::close);
    }
  }

  /**
   * Runs only the plant. It waits for step 0 of a broadcaster, and receives the actions that agents
   * publish.
   */
  public Recording playPlant(LinkOptions options, Observer observer)
      throws IOException, InterruptedException {
    Faults faults = context.faults;
    if (new Faults(
            faults.link(),
            faults.agents(),
            faults.outage(),
            faults.restart(),
            Faults.NONE.sensing())
        .any()) {
      throw context
          .scenario
          .location()
          .near("simulation")
          .near("faults")
          .error(
              "a plant alone can have only sensor faults",
              "Remove the others, or use `a live trial`");
    }
    try (Link link = Link.open(options.asSimulated())) {
      warmUp();
      return play(
          link.await(MqttFleet.PATIENCE),
          trial.byClass(c -> new RemoteFleet(trial.contexts.get(c), link, replans())),
          SimulatedPlanner.Mode.ELSEWHERE,
          observer);
    }
  }

  private boolean replans() {
    return trial.scenario().replanning().isPresent();
  }

  /** How many of the actions that reached the plant were fresh draws from the law. */
  public long actions() {
    return actions;
  }

  /**
   * Runs a small trial in virtual time first, so that loading classes does not make step 1 late.
   */
  private void warmUp() {
    if ((double) context.fleet.swarm().agents() * context.timeline.steps > MAX_WARM_UP_DRAWS
        || context.scenario.sensors().isPresent()) return;
    trial.simulate(
        trial.byClass(
            c -> {
              RunFactory virtual = RunFactory.perAgent(trial.contexts.get(c), false);
              return new RunFactory(
                  "rehearsal",
                  virtual.bytes(),
                  virtual.draws(),
                  run ->
                      observed(run, virtual.runs().apply(run), (t, state, target, action) -> {}));
            }),
        SimulatedPlanner.Mode.INSTANT,
        Progress.NONE);
  }

  private static void requireUnused(Link link) throws IOException, InterruptedException {
    BlockingQueue<String> topics = new LinkedBlockingQueue<>(1);
    try (Subscription all =
        link.subscribe(
            "#",
            (topic, message, retained) -> {
              if (!Watch.publishesOn(topic)) topics.offer(topic);
            })) {
      Waits.await(
          all.ready(),
          MqttFleet.PATIENCE_SECONDS,
          "the broker did not let this client listen to the fleet");
      String topic = topics.poll(LISTEN.toNanos(), TimeUnit.NANOSECONDS);
      if (topic == null) return;
      throw new InputException(
          "`fleet`",
          "this simulated fleet is in use: its topic " + Names.quote(topic) + " has a message",
          "Name another, so that two simulations do not disturb each other");
    }
  }

  private Recording play(
      Link link,
      List<? extends MqttFleet.Participants> classes,
      SimulatedPlanner.Mode planning,
      Observer observer)
      throws IOException {
    actions = 0;
    try {
      return trial.simulate(
          trial.byClass(c -> engine(trial.contexts.get(c), link, classes.get(c), observer)),
          planning,
          Progress.NONE);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private RunFactory engine(
      TrialContext ofClass, Link link, MqttFleet.Participants agents, Observer observer) {
    SensorModel sensorModel = new SensorModel(ofClass);
    InitialStateSampler start = ofClass.plant.initialStates();
    return new RunFactory(
        Setup.LIVE,
        2048.0 * ofClass.size.agents,
        ofClass.size.agents,
        run ->
            observed(
                run,
                new PerAgentRun(
                    run,
                    start,
                    sensorModel,
                    false,
                    actionBlocks -> MqttFleet.join(run, sensorModel, actionBlocks, link, agents)),
                observer));
  }

  private ClosedLoopRun observed(RunContext run, ClosedLoopRun closedLoop, Observer observer) {
    Channels channels = run.measurements().channels;
    return new ClosedLoopRun() {
      @Override
      public StepStats observe(StepContext step) {
        return closedLoop.observe(step);
      }

      @Override
      public void decide(StepContext step, StepStats stats) {
        closedLoop.decide(step, stats);
      }

      @Override
      public void finish() {
        closedLoop.finish();
      }

      @Override
      public void act(StepContext step, StepStats stats) {
        closedLoop.act(step, stats);
        if (stats.weight(channels.idle) > 0)
          actions += Math.round((1 - stats.mean(channels.idle)) * stats.weight(channels.idle));
        if (run.context().agentClass > 0) return;
        PathRecorder paths = run.snapshots().pathRecorder();
        if (paths != null) observer.paths(step.t, paths.paths());
        boolean variables = channels.states == step.centre.length;
        observer.step(
            step.t,
            IntStream.range(0, channels.states)
                .mapToDouble(v -> channels.mean(stats, v, variables ? step.centre[v] : 0))
                .toArray(),
            step.target == null || !variables
                ? Vectors.unknown(channels.states)
                : step.centre.clone(),
            IntStream.range(channels.states, channels.firstTerm)
                .mapToDouble(channel -> channels.mean(stats, channel, 0))
                .toArray());
      }

      @Override
      public void continueIn(RunContext next) {
        closedLoop.continueIn(next);
      }

      @Override
      public int remove(Departure departure) {
        return closedLoop.remove(departure);
      }

      @Override
      public RunTotals totals() {
        return closedLoop.totals();
      }
    };
  }
}
