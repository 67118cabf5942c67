package dev.formiga.control.model.objective;

import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.model.output.Quantity;
import dev.formiga.control.model.population.Statistic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * A term's output as tables for each class. The solver sees the mean over agents, counted from the
 * least value so that a large offset costs no digits. Users see it in the term's own units. A class
 * with continuous states has no tables, and in a fleet that has one the output counts from 0.
 */
public final class BoundOutput {
  private final List<PerStep<double[][]>> tables = new ArrayList<>();
  private final List<IntFunction<Statistic>> statistics = new ArrayList<>();
  private final TermOutput stated;
  private final int firstStep;
  private final double scale;
  private double least = Double.POSITIVE_INFINITY;
  private double greatest = Double.NEGATIVE_INFINITY;

  /** Tabulates an output for a fleet. */
  BoundOutput(TermOutput output, Population population, Baseline baseline) {
    stated = output;
    firstStep = output.firstStep(population);
    scale = output.isTotal() ? population.agents() : 1;
    for (Population.Member member : population.classes()) {
      if (!(member.plant() instanceof FinitePlant)) continue;
      Optional<Quantity> quantity = output.quantity(member.plant(), member.outputs());
      PerStep<double[][]> table =
          new PerStep<>(
              quantity.map(Quantity::changesWithTime).orElse(false),
              move ->
                  quantity
                      .map(given -> tabulate(given, member, move))
                      .orElseGet(() -> new double[][] {output.listed()}));
      for (int move = 0; move < (table.varies() ? population.moves() : 1); move++)
        widenRange(table.at(move));
      tables.add(table);
      statistics.add(new PerStep<>(table.varies(), move -> statistic(table.at(move)))::at);
    }
    if (population.isContinuous()) {
      greatest = Math.max(greatest - least, baseline.range(output));
      least = 0;
    }
  }

  private double[][] tabulate(Quantity quantity, Population.Member member, int move) {
    NamedOutput output = new NamedOutput("output", quantity);
    return namesAction()
        ? output.overPairs(move, member.plant())
        : new double[][] {output.overStates(move + 1, member.plant())};
  }

  private void widenRange(double[][] table) {
    for (double[] row : table) {
      for (double value : row) {
        if (value < least) least = value;
        if (value > greatest) greatest = value;
      }
    }
  }

  private Statistic statistic(double[][] table) {
    double[][] above = table.clone();
    for (int u = 0; least != 0 && u < above.length; u++)
      above[u] = Arrays.stream(table[u]).map(value -> value - least).toArray();
    return namesAction() ? Statistic.ofPairs(above) : Statistic.ofStates(above[0]);
  }

  /** The output as it was stated. */
  public TermOutput stated() {
    return stated;
  }

  /** Whether it names the action, and so exists at steps 0 to T − 1 rather than 1 to T. */
  public boolean namesAction() {
    return firstStep == 0;
  }

  /** The step to which move 0 belongs. */
  public int firstStep() {
    return firstStep;
  }

  /** Whether a class's table depends on the move. */
  public boolean changesWithTime(int agentClass) {
    return tables.get(agentClass).varies();
  }

  /**
   * What one agent of a class contributes on a move: as [u][x] at its start if the output names the
   * action, and otherwise as one row over the states at its end. Do not change it.
   */
  public double[][] table(int agentClass, int move) {
    return tables.get(agentClass).at(move);
  }

  /** For each class that has tables, the statistic of a move. */
  public List<IntFunction<Statistic>> statistics() {
    return statistics;
  }

  /** The least that one agent can contribute. */
  public double least() {
    return least;
  }

  /** The most by which two agents can differ. */
  public double range() {
    return greatest - least;
  }

  /** What a mean over agents is multiplied by to give the term's units: 1, or their number. */
  public double scale() {
    return scale;
  }

  /** The statistic for a value in the term's units. */
  public double toStatistic(double value) {
    return value / scale - least;
  }

  /** The value in the term's units for a statistic. */
  double toValue(double statistic) {
    return (statistic + least) * scale;
  }

  /** The range, or 1 if that is 0, so that prices can be divided by it. */
  public double positiveRange() {
    return range() > 0 ? range() : 1;
  }

  /** Its baseline at each move, in the term's units. It is computed when first asked for. */
  PerStep<double[]> baseline(Baseline baseline) {
    return new PerStep<>(
        false, any -> Arrays.stream(baseline.means(this)).map(this::toValue).toArray());
  }
}
