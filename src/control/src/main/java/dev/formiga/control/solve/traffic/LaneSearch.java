package dev.formiga.control.solve.traffic;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.BlockedMoves;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Searches for the law with the most gain. No convex problem gives one-way lanes, so it finds
 * several sets of {@link Lanes}, improves those that rehearse best by {@link PolicyGradient}, and
 * drops the worse ones after each stage. The improved law must then beat the laws that it started
 * among. Each law is first fitted to the {@link FleetFamily}.
 */
final class LaneSearch {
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

  final Errands errands;
  final StageSizes work;

  /** The best law of a robot that nobody blocks. */
  final double[][] loneLaw;

  private final FleetFamily family;
  private final LoneRobot robot;
  private final Lanes lanes;
  private final LawSelection byGain;

  /** The model may be that of the family's robots when they pay a charge. */
  LaneSearch(TrafficModel model, FleetFamily family) {
    this.family = family;
    robot = new LoneRobot(model);
    LoneRobot.Evaluation lone = robot.best();
    loneLaw = lone.law;
    errands = new Errands(model, lone.law, lone.spread());
    work = StageSizes.of(model, robot.operations());
    lanes = new Lanes(model, errands, lone.law, lone.meanGains());
    byGain = new LawSelection(model, work, Seeds.COMPARING);
  }

  /** The best law that it finds. */
  double[][] law(Runnable afterRound) {
    List<PolicyGradient> candidates = new ArrayList<>();
    for (double[][] law : starts(candidatesIn(0), byGain, null)) {
      Noise noise = new Noise(Seeds.IMPROVING, candidates.size());
      candidates.add(new PolicyGradient(family, errands, law, work.valueInterval(), noise));
    }
    // Policy gradient credits only what soon follows a draw. In a long corridor it can teach robots
    // to overtake, which pays at once and much later jams both lanes. So its starts compete too.
    List<double[][]> finalists = new ArrayList<>();
    for (PolicyGradient candidate : candidates) finalists.add(candidate.copyOfLaw());
    // A weight moves all states at once, so one stage may spoil what the last one found.
    Consumer<PolicyGradient> afterStage =
        candidate -> {
          if (!family.featured.isEmpty()) finalists.add(candidate.copyOfLaw());
        };
    PolicyGradient improved = improve(candidates, byGain, afterRound, afterStage);
    if (family.featured.isEmpty()) finalists.add(improved.law());
    return byGain.winner(finalists);
  }

  /**
   * The laws of the sets of lanes that rehearse best, of which there are at most {@code count}.
   *
   * @param prices any from which those of each set start
   */
  List<double[][]> starts(int count, LawSelection selection, @Nullable TermPrices prices) {
    List<double[][]> laws = new ArrayList<>();
    for (double[][] q : findLanes(prices)) {
      List<double[][]> variants =
          Arrays.stream(WAITING_TOLLS)
              .mapToObj(toll -> family.startNear(robot.tilt(withWaitingToll(q, toll), EFFORT)))
              .toList();
      laws.addAll(selection.best(variants, Function.identity(), 1));
    }
    if (!family.featured.isEmpty()) {
      // Features may be unable to follow any of those lanes, so they also start with none.
      laws.add(family.startNear(loneLaw));
      laws.add(family.startNear(robot.tilt(family.model.table(), 1)));
    }
    return selection.best(laws, Function.identity(), count);
  }

  private double[][][] findLanes(@Nullable TermPrices prices) {
    double[][][] found = new double[work.starts() + 1][][];
    Parallel.forEach(
        found.length,
        k -> {
          Noise noise = new Noise(Seeds.LANES, k);
          found[k] =
              k < work.starts()
                  ? lanes.play(
                      work.laneRounds(),
                      tollsOf(k),
                      noise,
                      prices == null ? null : new TermPrices(prices))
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

  private int candidatesIn(int stage) {
    int affordable = (int) (STAGE_SHARES[stage] * work.gradientRounds() / LEAST_ROUNDS);
    return Math.max(1, Math.min(CANDIDATES[stage], affordable));
  }

  /** Improves some candidates in stages, and returns the one that is left. */
  PolicyGradient improve(
      List<PolicyGradient> first,
      LawSelection selection,
      Runnable afterRound,
      Consumer<PolicyGradient> afterStage) {
    List<PolicyGradient> candidates = first;
    for (int stage = 0; stage < CANDIDATES.length; stage++) {
      candidates = selection.best(candidates, PolicyGradient::law, candidatesIn(stage));
      int rounds = (int) (STAGE_SHARES[stage] * work.gradientRounds() / candidates.size());
      for (PolicyGradient candidate : candidates) candidate.improve(rounds, 1, afterRound);
      candidates.forEach(afterStage);
    }
    return candidates.get(0);
  }
}
