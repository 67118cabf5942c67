package dev.formiga.control.solve.traffic;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.model.population.PlannedSeries;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.TableBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Designs a law for each class of robots that block each other. No convex problem gives one-way
 * lanes, so it finds several sets of {@link Lanes}, improves those that rehearse best by {@link
 * PolicyGradient}, and drops the worse ones after each stage. The improved law must then beat the
 * laws that it started among. Every random stream is fixed.
 */
public final class TrafficSolver {
  /**
   * The tolls that the sets of lanes take in turn. A toll on capacity finds the most lanes through
   * a bottleneck, and tolls without it give a law that needs the least improvement. A large map
   * gets only the first few.
   */
  private static final List<Lanes.Tolls> TOLLS =
      List.of(
          new Lanes.Tolls(0, 5, 12, 10, 67, 2, 0.7, true),
          new Lanes.Tolls(4, 0, 20, 10, 80, 20, 2.7, true),
          new Lanes.Tolls(0, 5, 12, 0, 67, 2, 0.7, false),
          new Lanes.Tolls(4, 0, 20, 30, 80, 20, 2.7, false),
          new Lanes.Tolls(1.7, 3.3, 12, 0, 42, 7, 0.7, false),
          new Lanes.Tolls(0.5, 4, 12, 0, 67, 4, 0.7, false),
          new Lanes.Tolls(0.5, 4, 12, 5, 67, 4, 0.7, false));

  /** The tolls on {@code stay} that are tried with each set of lanes. */
  private static final double[] WAITING_TOLLS = {0.3, 2, 8};

  /** The effort at which a set of lanes becomes a law. */
  private static final double EFFORT = 0.67;

  /** The most candidates in each stage of policy gradient. */
  private static final int[] CANDIDATES = {20, 6, 2, 1};

  /** Each stage's share of the rounds. */
  private static final double[] STAGE_SHARES = {0.36, 0.26, 0.18, 0.2};

  /** A stage takes fewer candidates if each would get fewer rounds than this. */
  private static final int LEAST_ROUNDS = 40;

  /** The rehearsals that measure the finished law. */
  private static final int FINAL_REHEARSALS = 4;

  // The seeds of the random streams, one for each use.
  private static final long LANES = 1;
  private static final long COMPARING = 2;
  private static final long IMPROVING = 3;
  private static final long MEASURING = 4;

  private final TrafficModel model;

  private final List<NamedOutput> outputs;

  /**
   * Takes a scenario with no end, and the model of each of its classes. It refuses costs that are
   * the same everywhere.
   */
  public TrafficSolver(Scenario fleet, List<FiniteMdp> classes) {
    if (fleet.objective().orElseThrow().terms().size() > 1) {
      throw fleet
          .location()
          .near("objective")
          .error("traffic cannot be combined with another term", "Remove the others");
    }
    model = new TrafficModel(fleet.location(), classes);
    outputs = fleet.outputs();
  }

  /** The law of each class, each with the whole fleet's cost, figures and notes. */
  public List<Solution> solveClasses(Progress progress) {
    LoneRobot robot = new LoneRobot(model);
    LoneRobot.Evaluation lone = robot.best();
    Errands errands = new Errands(model, lone.law, lone.spread());
    StageSizes work = StageSizes.of(model, robot.operations());
    Lanes lanes = new Lanes(model, errands, lone.law, lone.meanGains());
    LawSelection selection = new LawSelection(model, work, COMPARING);
    List<double[][]> laws = new ArrayList<>();
    for (double[][] q : findLanes(lanes, work)) {
      List<double[][]> variants =
          Arrays.stream(WAITING_TOLLS)
              .mapToObj(toll -> robot.tilt(withWaitingToll(q, toll), EFFORT))
              .toList();
      laws.addAll(selection.best(variants, Function.identity(), 1));
    }
    List<PolicyGradient> candidates = new ArrayList<>();
    for (double[][] law : selection.best(laws, Function.identity(), candidatesIn(0, work))) {
      Noise noise = new Noise(IMPROVING, candidates.size());
      candidates.add(new PolicyGradient(model, errands, law, work.valueInterval(), noise));
    }
    // Policy gradient credits only what soon follows a draw. In a long corridor it can teach robots
    // to overtake, which pays at once and much later jams both lanes. So its starts compete too.
    List<double[][]> finalists = new ArrayList<>();
    for (PolicyGradient candidate : candidates)
      finalists.add(Arrays.stream(candidate.law()).map(double[]::clone).toArray(double[][]::new));
    finalists.add(improve(candidates, selection, work, progress));
    return solutions(selection.winner(finalists), work);
  }

  private double[][][] findLanes(Lanes lanes, StageSizes work) {
    double[][][] found = new double[work.starts() + 1][][];
    Parallel.forEach(
        found.length,
        k -> {
          Noise noise = new Noise(LANES, k);
          found[k] =
              k < work.starts()
                  ? lanes.play(work.laneRounds(), tollsOf(k), noise)
                  : lanes.strictlyToOneSide(noise);
        });
    return found;
  }

  /** Keeping to one side gives much the same lanes each time, so only the other tolls repeat. */
  private static Lanes.Tolls tollsOf(int start) {
    if (start < TOLLS.size()) return TOLLS.get(start);
    List<Lanes.Tolls> varied = TOLLS.stream().filter(tolls -> !tolls.keepsToOneSide()).toList();
    return varied.get((start - TOLLS.size()) % varied.size());
  }

  private static double[][] withWaitingToll(double[][] q, double toll) {
    double[][] tolled = q.clone();
    tolled[BlockedMoves.STAY] = Arrays.stream(q[BlockedMoves.STAY]).map(v -> v + toll).toArray();
    return tolled;
  }

  private static int candidatesIn(int stage, StageSizes work) {
    int affordable = (int) (STAGE_SHARES[stage] * work.gradientRounds() / LEAST_ROUNDS);
    return Math.max(1, Math.min(CANDIDATES[stage], affordable));
  }

  private double[][] improve(
      List<PolicyGradient> first, LawSelection selection, StageSizes work, Progress progress) {
    List<PolicyGradient> candidates = first;
    int done = 0;
    for (int stage = 0; stage < CANDIDATES.length; stage++) {
      candidates = selection.best(candidates, PolicyGradient::law, candidatesIn(stage, work));
      int rounds = (int) (STAGE_SHARES[stage] * work.gradientRounds() / candidates.size());
      for (PolicyGradient candidate : candidates) {
        for (int round = 0; round < rounds; round++) {
          // Steps shorten towards a stage's end, so that the law is judged without their noise.
          candidate.improve(Math.min(1, 3 * (1 - (double) round / rounds)));
          progress.report(++done, work.gradientRounds());
        }
      }
    }
    return candidates.get(0).law();
  }

  private List<Solution> solutions(double[][] law, StageSizes work) {
    RehearsedFleet[] rehearsed = new RehearsedFleet[FINAL_REHEARSALS];
    Parallel.forEach(
        rehearsed.length,
        k ->
            rehearsed[k] =
                new RehearsedFleet(model, law, work.measuringSteps(), new Noise(MEASURING, k)));
    List<RehearsedFleet> fleets = List.of(rehearsed);
    Map<String, Object> totals = new LinkedHashMap<>();
    Map<String, double[]> series = new LinkedHashMap<>();
    for (NamedOutput output : outputs) {
      double total =
          model.robots * mean(fleets, model.join(each -> outputOf(each, output.name()), 0));
      totals.put(output.name(), total);
      series.put(output.name(), new double[] {total});
    }
    Map<String, Object> figures = new LinkedHashMap<>();
    int longestWait = fleets.stream().mapToInt(fleet -> fleet.longestWait).max().orElseThrow();
    figures.put("longest_wait", longestWait);
    figures.put("rehearsed_steps", FINAL_REHEARSALS * work.measuringSteps());
    if (!totals.isEmpty()) figures.put("planned", totals);
    List<String> notes = new ArrayList<>();
    if (fleets.stream().anyMatch(fleet -> fleet.metInfinite(model.cost))) {
      notes.add(
          "Blocked robots did what the scenario forbids in a rehearsal, which the cost leaves out."
              + " Use fewer robots, or add a cost that keeps them further from what is forbidden.");
    }
    if (longestWait > work.measuringSteps() / 4) {
      notes.add(
          "A robot stayed in one cell for "
              + longestWait
              + " of a rehearsal's "
              + work.measuringSteps()
              + " steps. Unless it should, use fewer robots, or widen the passages that must be used both ways.");
    }
    List<Solution> solutions = new ArrayList<>();
    for (TrafficClass each : model.classes) {
      TableBuilder table =
          new TableBuilder(each.mdp.plant().states(), each.mdp.plant().actions(), 1);
      table.add(0, each.partOf(law));
      solutions.add(
          new Solution(
              table.build(),
              mean(fleets, model.cost),
              null,
              figures,
              notes,
              new PlannedSeries(series)));
    }
    return solutions;
  }

  /** A class's table of an output. It has no rows if the class lacks that output. */
  private static double[][] outputOf(TrafficClass robots, String name) {
    return robots
        .mdp
        .scenario()
        .output(name)
        .map(output -> output.overPairs(0, robots.mdp.plant()))
        .orElse(new double[0][]);
  }

  private static double mean(List<RehearsedFleet> fleets, double[][] table) {
    return fleets.stream().mapToDouble(fleet -> fleet.mean(table)).average().orElseThrow();
  }
}
