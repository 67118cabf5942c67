package dev.formiga.control.solve.traffic;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.floor.DistinctStart;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * What a law does in the second halves of some fresh, independent rehearsals. The even ones start
 * from {@code initial}. The odd ones may start elsewhere, to show whether the fleet has settled.
 */
final class MeasuredLaw {
  final FleetFamily.Member law;

  /** The length of each rehearsal. */
  final int steps;

  /** The mean of each term's statistic. */
  final double[][] statistics;

  private final TrafficTerms terms;
  private final Run[] runs;

  /** One rehearsal's means for a robot's step. The outputs are in the scenario's order. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Run(
      double cost,
      double gain,
      double[] outputs,
      double[][] statistics,
      int longestWait,
      boolean metForbidden) {}

  /** Rehearses a law. Laws that differ in their {@code number} share no random stream. */
  MeasuredLaw(
      TrafficTerms terms,
      FleetFamily.Member law,
      DistinctStart oddStart,
      int count,
      int steps,
      int number) {
    this.terms = terms;
    this.law = law;
    this.steps = steps;
    TrafficModel model = terms.model;
    List<double[][]> outputs =
        terms.fleet.outputs().stream()
            .map(output -> model.join(each -> outputOf(each, output.name()), 0))
            .toList();
    Run[] done = new Run[count];
    Parallel.forEach(
        count,
        k -> {
          Noise noise = new Noise(Seeds.MEASURING, number * count + k);
          Rehearsal rehearsal = new Rehearsal(model, k % 2 == 0 ? model.start : oddStart, noise);
          RehearsedFleet fleet = new RehearsedFleet(model, law.table(), steps, rehearsal);
          done[k] =
              new Run(
                  fleet.mean(model.cost),
                  fleet.mean(model.gain),
                  outputs.stream().mapToDouble(fleet::mean).toArray(),
                  terms.measure(fleet.shares),
                  fleet.longestWait,
                  fleet.metInfinite(model.cost));
        });
    runs = done;
    statistics = terms.zeros();
    for (int k = 0; k < statistics.length; k++) {
      int term = k;
      Arrays.setAll(statistics[k], i -> mean(done, run -> run.statistics[term][i]));
    }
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

  private static double mean(Run[] runs, ToDoubleFunction<Run> figure) {
    return Arrays.stream(runs).mapToDouble(figure).average().orElseThrow();
  }

  /** The number of rehearsals. */
  int count() {
    return runs.length;
  }

  /** The mean cost of a robot's step, with the terms' losses. */
  double cost() {
    return mean(runs, Run::cost) + terms.loss(statistics);
  }

  /** The {@linkplain LawSelection#score score} of the mean gain less the terms' losses. */
  double score() {
    double gain = mean(runs, Run::gain) - terms.loss(statistics) / terms.model.unit;
    return LawSelection.score(gain, longestWait());
  }

  /** The fleet's total in a step of the scenario's output at some position. */
  double total(int output) {
    return terms.model.robots * mean(runs, run -> run.outputs[output]);
  }

  /** The standard error of one number of a term's statistic. */
  double standardError(int term, int number) {
    return standardError(
        Arrays.stream(runs).mapToDouble(run -> run.statistics[term][number]).toArray());
  }

  /**
   * By how much one number of a term's statistic is greater in the odd rehearsals than in the even
   * ones, or 0 if that is within so many of its standard errors. Their count must be even.
   */
  double drift(int term, int number, double errors) {
    double[] differences = new double[runs.length / 2];
    Arrays.setAll(
        differences,
        k -> runs[2 * k + 1].statistics[term][number] - runs[2 * k].statistics[term][number]);
    double mean = Vectors.sum(differences) / differences.length;
    return Math.abs(mean) > errors * standardError(differences) ? mean : 0;
  }

  private static double standardError(double[] samples) {
    double mean = Vectors.sum(samples) / samples.length;
    double squares = Arrays.stream(samples).map(value -> (value - mean) * (value - mean)).sum();
    return Math.sqrt(squares / samples.length / (samples.length - 1));
  }

  int longestWait() {
    return Arrays.stream(runs).mapToInt(Run::longestWait).max().orElseThrow();
  }

  /** Whether a blocked robot did what is forbidden. */
  boolean metForbidden() {
    return Arrays.stream(runs).anyMatch(Run::metForbidden);
  }
}
