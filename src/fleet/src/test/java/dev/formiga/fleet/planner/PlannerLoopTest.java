package dev.formiga.fleet.planner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.replan.FleetPlan;
import dev.formiga.control.replan.FleetReport;
import dev.formiga.control.replan.Planner;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.planner.PlannerStatus.State;
import dev.formiga.fleet.release.PlanReleases;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a planner on a virtual clock, beside a stand-in broadcaster that takes a step a second. */
class PlannerLoopTest implements PlanReleases {
  private static final long SECOND = 1_000_000_000;
  private static final Instant START = Instant.parse("2027-07-15T00:00:00Z");
  private static final String DATED = "start: 2027-07-15T00:00Z\n";

  /** Lamps that stay as they are unless they are switched. When safe, they are off. */
  private static final String LAMPS =
      """
      plant:
        type: equations
        state: {lit: {values: [0, 1]}}
        action: {light: {values: [0, 1]}}
        next: {lit: light}
      swarm: {agents: 100}
      ideal: {action: {cost: 9*abs(light - lit)}}
      initial: [1, 1]
      outputs: {power: lit}
      objective: {type: track, output: power, reference: wanted, weight: 1}
      horizon: 30
      period: 1
      safe_action: {light: 0}
      replan: {every: 10}
      """;

  @TempDir Path folder;
  private long now;
  private long wallOffset;
  private long step;
  private int runId = 1;
  private Frame.Kind kind = Frame.Kind.CLOCK;
  private boolean sends = true;
  private @Nullable Obstacle obstacle;
  private @Nullable String objection;
  private @Nullable String reading;
  private int secondsToDesign;
  private int secondsOfDoubt;
  private final List<FleetPlan> tried = new ArrayList<>();
  private final List<Controller> released = new ArrayList<>();
  private final List<State> seenDuringDesign = new ArrayList<>();

  @SuppressWarnings("NullAway.Init")
  private Controller running;

  @SuppressWarnings("NullAway.Init")
  private FleetObserver observer;

  @SuppressWarnings("NullAway.Init")
  private StatusKeeper keeper;

  @SuppressWarnings("NullAway.Init")
  private PlannerLoop loop;

  @Override
  public Optional<Controller> fetch(long prefix) {
    return released.stream().filter(each -> Frame.prefix(each.digest()) == prefix).findFirst();
  }

  @Override
  public void release(Controller next, long inUse) {
    released.add(next);
  }

  @Override
  public Obstacle obstacle() {
    return Optional.ofNullable(obstacle).orElseThrow();
  }

  private Path write(String more) throws IOException {
    String signals = more.contains("signals") ? "" : "signals: {wanted: 0.5}\n";
    return Files.writeString(folder.resolve("lamps.yaml"), LAMPS + signals + more);
  }

  private void begin(String more) throws IOException {
    running = Synthesizer.synthesize(Scenario.load(write(more))).controller();
    startPlanner();
  }

  private long wallMillis() {
    return START.toEpochMilli() + wallOffset + now / 1_000_000;
  }

  private void startPlanner() {
    observer = new FleetObserver(() -> now, this::wallMillis);
    keeper = new StatusKeeper(() -> now, this::wallMillis);
    loop =
        new PlannerLoop(
            folder.resolve("lamps.yaml"),
            this::judge,
            this,
            observer,
            keeper,
            () -> now,
            this::wallMillis);
  }

  private Optional<String> judge(FleetPlan plan, Duration time) {
    tried.add(plan);
    boolean runsOut = secondsOfDoubt > 0 && time.toSeconds() < secondsOfDoubt;
    long seconds = secondsToDesign + (runsOut ? (time.toMillis() + 999) / 1000 : secondsOfDoubt);
    for (int i = 0; i < seconds; i++) {
      now += SECOND;
      sendFrame();
      seenDuringDesign.add(keeper.status().state());
    }
    if (runsOut) return Optional.of("Time ran out.");
    return Optional.ofNullable(objection);
  }

  private void sendFrame() {
    if (!released.isEmpty() && obstacle == null && sends) {
      Controller newest = released.get(released.size() - 1);
      if (newest.schedule().first() <= step) running = newest;
    }
    Frame frame =
        new Frame().putNothing(kind).from(runId, 1, 1).at((int) (now / SECOND), step, SECOND);
    if (sends) observer.onFrame(frame.meantFor(Frame.prefix(running.digest())).encode());
    if (reading != null) observer.onReading(reading.getBytes(UTF_8));
    if (kind == Frame.Kind.CLOCK || kind == Frame.Kind.BLIND) step++;
  }

  private void pass(int seconds) {
    for (long end = now + seconds * SECOND; now < end; now += SECOND) {
      sendFrame();
      loop.poll();
    }
  }

  private List<Long> firstSteps() {
    return released.stream().map(each -> each.schedule().first()).toList();
  }

  /** The share of lamps that the last plan takes to be lit at its first step. */
  private double litShare() {
    return litShare(tried.get(tried.size() - 1));
  }

  private static double litShare(FleetPlan plan) {
    return plan.model().planStart().orElseThrow().classes().get(0).spread()[1];
  }

  private void assertStatus(State state, String words) {
    PlannerStatus status = keeper.status();
    assertEquals(state, status.state(), status.describe());
    assertTrue(status.describe().contains(words), status.describe());
    assertEquals(status, PlannerStatus.decode(status.encode()));
  }

  @Test
  void aPlanBeginsAtEachMultipleAndStartsFromTheMeter() throws IOException {
    begin("");
    reading = "{\"power\": 80}";
    pass(42);
    assertEquals(List.of(10L, 20L, 30L, 40L), firstSteps());
    assertStatus(State.OK, "step 40 is in force");
    // The few steps from the reading to the plan switch a lamp with a chance of about e⁻⁹ each.
    assertEquals(0.8, litShare(), 0.01);
  }

  @Test
  void readingsThatAreStaleOrInOtherUnitsAreNotUsed() throws IOException {
    begin("");
    for (String bad : List.of("{\"power\": 80, \"time\": 1000}", "{\"power\": 80000}", "80")) {
      reading = bad;
      pass(10);
      assertEquals(0.5, litShare(), 0.01, bad);
    }
  }

  @Test
  void stepsInWhichTheFleetWasSafeMoveItsSpread() throws IOException {
    begin("");
    pass(2);
    kind = Frame.Kind.BLIND;
    pass(1);
    kind = Frame.Kind.CLOCK;
    pass(7);
    assertEquals(0, litShare(), 0.01);
  }

  @Test
  void aTrialThatRunsOutOfTimeKeepsTheOldPlanAndLaterOnesGetMoreTime() throws IOException {
    begin("");
    pass(12);
    secondsOfDoubt = 7;
    pass(8);
    assertEquals(List.of(10L), firstSteps());
    assertStatus(State.FAILED, "not a go. Time ran out.");
    pass(40);
    assertStatus(State.OK, "");
    assertTrue(released.size() > 1, firstSteps().toString());
    assertFalse(seenDuringDesign.contains(State.LATE));
  }

  @Test
  void aNoGoIsNeverReleasedAndItsCauseStandsUntilAPlanIsInForce() throws IOException {
    begin("");
    objection = "It is too dim.";
    pass(25);
    assertEquals(List.of(), firstSteps());
    assertStatus(State.FAILED, "not a go. It is too dim.");
    objection = null;
    List<FleetPlan> refused = List.copyOf(tried);
    while (released.isEmpty()) pass(1);
    // What is released is a new design, for a later step, which has had a trial of its own.
    Controller second = tried.get(refused.size()).controller();
    assertEquals(List.of(second), released);
    for (FleetPlan plan : refused)
      assertTrue(plan.controller().schedule().first() < second.schedule().first());
    assertEquals(State.FAILED, keeper.status().state());
    pass(6);
    assertStatus(State.OK, "step");
  }

  @Test
  void aPlanThatMissesItsStepIsDroppedAndTheNextBeginsEarlier() throws IOException {
    begin("");
    pass(11);
    secondsToDesign = 8;
    while (tried.size() < 2) pass(1);
    assertEquals(List.of(10L), firstSteps());
    assertTrue(seenDuringDesign.contains(State.LATE));
    assertStatus(State.LATE, "after that step began");
    pass(60);
    assertEquals(1, keeper.status().failures());
    assertTrue(released.size() >= 3);
  }

  @Test
  void aSlowFirstPlanIsAimedAtALaterStepAndIsNoFailure() throws IOException {
    begin("");
    secondsToDesign = 8;
    while (tried.size() < 2) pass(1);
    assertEquals(1, released.size());
    assertFalse(seenDuringDesign.contains(State.LATE));
    assertEquals(0, keeper.status().failures());
  }

  @Test
  void aBrokenFileKeepsThePlanAndAForecastMayDropItsOldRows() throws IOException {
    forecast(0, 45);
    begin(DATED + "signals: {wanted: {file: wanted.csv, column: share, time: time}}\n");
    pass(30);
    assertEquals(List.of(10L), firstSteps());
    assertStatus(State.FAILED, "wanted.csv");
    forecast(30, 200);
    pass(25);
    assertStatus(State.OK, "step");
    assertTrue(running.schedule().first() >= 40);
  }

  private void forecast(int from, int to) throws IOException {
    Files.writeString(
        folder.resolve("wanted.csv"),
        IntStream.rangeClosed(from, to)
            .mapToObj(t -> START.plusSeconds(t) + ",0.5\n")
            .collect(Collectors.joining("", "time,share\n", "")));
  }

  @Test
  void aPlanThatCouldNotTakeOverIsNotReleased() throws IOException {
    begin("");
    pass(11);
    Path file = folder.resolve("lamps.yaml");
    Files.writeString(file, Files.readString(file).replace("lit", "glow"));
    pass(20);
    assertEquals(List.of(10L), firstSteps());
    assertStatus(State.FAILED, "its states are not those in use");
  }

  @Test
  void noReleaseReplacesOneThatTheBroadcasterStillWaitsFor() throws IOException {
    begin("then: hold\n");
    obstacle = new Obstacle("a1 does not hold it", false);
    pass(60);
    assertEquals(List.of(10L), firstSteps());
    assertStatus(State.LATE, "a1 does not hold it");
    obstacle = new Obstacle("b1 refused it", true);
    pass(2);
    assertStatus(State.FAILED, "b1 refused it");
    obstacle = null;
    pass(100);
    assertStatus(State.OK, "step");
  }

  @Test
  void aRestartedPlannerGoesOnFromThePlanOnTheBroker() throws IOException {
    begin("");
    reading = "{\"power\": 80}";
    pass(11);
    reading = null;
    startPlanner();
    pass(10);
    assertEquals(List.of(10L, 20L), firstSteps());
    Scenario scenario = Scenario.load(folder.resolve("lamps.yaml"));
    FleetPlan unbroken = Planner.next(tried.get(0), scenario, 20, FleetReport.NONE);
    assertEquals(litShare(unbroken), litShare(), 1e-9);
    assertTrue(litShare() > 0.6);
  }

  /** Runs ten steps, in which the frames say that x is 50 more than the step. */
  private void beginShared(String horizon, String next) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("lamps.yaml"),
            """
            plant: {type: equations, state: {x: {range: [0, 99]}}, action: {u: {range: [-9, 9]}}, next: {x: %s}}
            initial: {normal: {x: {mean: 0, std: 0.1}}}
            ideal: {action: {normal: {u: {mean: 0, std: 1}}}}
            cost: u^2
            controller: {family: affine}
            swarm: {agents: 2, coupling: shared}
            horizon: %s
            period: 1
            safe_action: {u: 0}
            replan: {every: 10}
            """
                .formatted(next, horizon));
    running = Synthesizer.synthesize(Scenario.load(file)).controller();
    startPlanner();
    for (; step < 10; step++, now += SECOND) {
      Frame frame =
          new Frame().putState(50.0 + step).from(runId, 1, 1).at((int) step, step, SECOND);
      observer.onFrame(frame.meantFor(Frame.prefix(running.digest())).encode());
      loop.poll();
    }
  }

  @Test
  void aSharedPlantsPathBeginsFromTheStateInTheLastFrame() throws IOException {
    beginShared("30", "x + 1");
    assertEquals(List.of(10L), firstSteps());
    assertEquals(60, released.get(0).law().path().orElseThrow().state(0, 0), 1e-9);
  }

  @Test
  void aLawThatFetchedAPlantBackIsNotLeftForTheNextRun() throws IOException {
    beginShared("infinite", "0.9*x + u");
    assertEquals(1, released.size());
    assertFalse(released.get(0).law().isFarFromPath(0, new double[] {50}));
    kind = Frame.Kind.STOPPED;
    pass(30);
    assertEquals(2, released.size());
    assertTrue(running.law().isFarFromPath(0, new double[] {50}));
  }

  @Test
  void aRunWithNoStartWaitsInAPauseAndBeginsAgainAtStepZero() throws IOException {
    begin("");
    pass(12);
    kind = Frame.Kind.PAUSED;
    pass(30);
    assertStatus(State.WAITING, "paused");
    kind = Frame.Kind.STOPPED;
    pass(30);
    assertEquals(List.of(10L, 0L), firstSteps());
    kind = Frame.Kind.CLOCK;
    step = 0;
    runId++;
    pass(11);
    assertEquals(List.of(10L, 0L, 10L), firstSteps());
  }

  @Test
  void aDatedPlanGoesOnWithNoBroadcasterAndThroughAClockThatWasWrong() throws IOException {
    begin(DATED);
    sends = false;
    wallOffset = 3_600_000;
    pass(8);
    assertEquals(List.of(3604L, 3610L), firstSteps());
    wallOffset = 0;
    pass(21);
    assertEquals(List.of(3604L, 3610L, 20L, 30L), firstSteps());
    assertFalse(keeper.status().isProblem());
  }

  @Test
  void aLawWithNoEndIsReleasedOnlyWhenTheScenarioChanges() throws IOException {
    Path file = write("");
    Files.writeString(
        file,
        Files.readString(file)
            .replace("horizon: 30", "horizon: infinite")
            .replace("reference: wanted", "reference: 0.5"));
    running = Synthesizer.synthesize(Scenario.load(file)).controller();
    startPlanner();
    pass(12);
    int before = released.size();
    pass(30);
    assertEquals(before, released.size());
    Files.writeString(file, Files.readString(file).replace("reference: 0.5", "reference: 0.7"));
    pass(30);
    assertEquals(before + 1, released.size());
  }
}
