package dev.formiga.control.model.objective;

import dev.formiga.control.internal.numerics.LogSum;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.population.DivergenceLoss;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.model.population.MoveLoss;
import dev.formiga.control.model.population.PopulationLoss;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Spreads the population over some groups of states, at a loss of weight · Σ D(n/N ‖ target).
 *
 * @param target a distribution over the states, of which each group gets its states' part; if there
 *     is none, {@code ideal.state}
 * @param weight above 0
 */
public record Density(
    TermHeader header, GroupKey over, Optional<Distribution> target, double weight)
    implements Term {
  static final ObjectiveFigure FIGURE =
      new ObjectiveFigure(
          "density",
          "total_variation",
          "distance from the wanted density at the last step",
          ObjectiveFigure.OverRun.LAST,
          Optional.of("total variation"),
          "Add one, or limit cost");

  /** The share of the last target that may be out of reach without a note. */
  private static final double TOLERATED = 0.01;

  @Override
  public String type() {
    return "density";
  }

  @Override
  public List<ObjectiveFigure> figures() {
    return List.of(FIGURE);
  }

  @Override
  public void require(Population population) {
    if (population.isContinuous()) {
      var unused = new ContinuousDensity(this, population);
      return;
    }
    var unused = header.firstMove(1, population);
    over.require(population);
    Distribution wanted = wanted(population);
    if (population.schedule().isEndless() && wanted.uses("t"))
      throw Objective.namesTime(wanted.location());
  }

  Distribution wanted(Population population) {
    if (target.isPresent()) return target.get();
    Ideals.Finite ideals = (Ideals.Finite) population.classes().get(0).ideals();
    Distribution state = ideals.state();
    if (state == null) throw noTarget();
    if (!ideals.conditional()) return state;
    throw state
        .location()
        .error(
            "a density's target that names the step before or the action is not supported",
            "Use only the state's variables and t");
  }

  InputException noTarget() {
    return header
        .location()
        .error(
            "a density objective has no target",
            "Give the wanted distribution as its target, or as ideal.state");
  }

  @Override
  public boolean targetsIdealState() {
    return target.isEmpty();
  }

  @Override
  public boolean countsAgents() {
    return false;
  }

  @Override
  public BoundTerm bind(Population population, Baseline baseline) {
    return population.isContinuous()
        ? new ContinuousDensity(this, population)
        : new BoundDensity(this, population);
  }

  private static final class BoundDensity implements BoundTerm {
    private final Density term;
    private final GroupKey.Groups grouped;

    /** The target's logarithm at the end of each move. */
    private final PerStep<double[]> logTarget;

    private final PopulationLoss loss;

    BoundDensity(Density term, Population population) {
      this.term = term;
      grouped = term.over.groups(population);
      Distribution wanted = term.wanted(population);
      logTarget =
          new PerStep<>(
              wanted.uses("t"), move -> sum(wanted.logProbabilitiesAt(move + 1), grouped));
      PerStep<MoveLoss> counted =
          new PerStep<>(
              logTarget.varies(), move -> new DivergenceLoss(logTarget.at(move), term.weight));
      int firstMove = term.header.firstMove(1, population);
      loss =
          new PopulationLoss(
              grouped.statistics(),
              IntStream.range(0, population.moves())
                  .mapToObj(move -> move < firstMove ? IntervalLoss.NONE : counted.at(move))
                  .toList());
    }

    /** The logarithm of each group's total, from those of its states. */
    private static double[] sum(double[] logs, GroupKey.Groups groups) {
      double[] sums = Vectors.filled(groups.count(), Double.NEGATIVE_INFINITY);
      int[] groupOf = groups.ofState().get(0);
      for (int x = 0; x < logs.length; x++) sums[groupOf[x]] = LogSum.of(sums[groupOf[x]], logs[x]);
      return sums;
    }

    @Override
    public Term term() {
      return term;
    }

    @Override
    public PopulationLoss loss() {
      return loss;
    }

    @Override
    public Optional<GroupKey.Groups> groups() {
      return Optional.of(grouped);
    }

    /** The value is the total variation ½ Σ|μ − S|. */
    @Override
    public List<ObjectiveFigure.StepValue> score(int move, double[] measured) {
      double[] logs = logTarget.at(move);
      double overlap = 0;
      for (int i = 0; i < measured.length; i++) {
        if (measured[i] > 0) overlap += Math.min(measured[i], Math.exp(logs[i]));
      }
      return List.of(new ObjectiveFigure.StepValue(Math.max(0, 1 - overlap)));
    }

    @Override
    public Summary summarize(Planned plan) {
      int last = plan.measured().size() - 1;
      double[] shares = plan.measured().get(last);
      // At prices of 0, the conjugate is the weight times the logarithm of the target within reach.
      double beyond =
          1 - Math.exp(plan.lastLoss().conjugate(new double[shares.length]) / term.weight);
      String note =
          String.format(
              Locale.ROOT,
              "At step %d, %.1f%% of the target lies on states that no agent can reach by then. The law covers the rest.",
              step(last),
              100 * beyond);
      return new Summary(
          List.of(Map.entry("planned_total_variation", score(last, shares).get(0).value())),
          beyond <= TOLERATED ? List.of() : List.of(note));
    }
  }
}
