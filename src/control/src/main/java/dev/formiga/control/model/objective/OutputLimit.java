package dev.formiga.control.model.objective;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.Reference;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.model.population.MoveLoss;
import dev.formiga.control.model.population.PopulationLoss;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;

/**
 * Keeps an output between a min and a max, of which it has at least one.
 *
 * @param risk the chance that a run of the finite fleet may pass the limit, or nothing if only the
 *     expectation is limited
 */
public record OutputLimit(
    TermHeader header,
    TermOutput limited,
    Optional<Reference> min,
    Optional<Reference> max,
    OptionalDouble risk)
    implements Term {
  /** The risk of a limit that states none. */
  public static final double DEFAULT_RISK = 0.01;

  /** The share of a limit by which a plan may pass it. The promise is 0.1%. */
  private static final double TOLERANCE = 4e-4;

  /** A limit nearer to 0 than this share of the output's range has the tolerance of one there. */
  private static final double NEAR_ZERO = 1e-3;

  @Override
  public String type() {
    return "limit";
  }

  @Override
  public List<ObjectiveFigure> figures() {
    return List.of(LimitFigures.EXCESS);
  }

  @Override
  public void require(Population population) {
    if (levels().isEmpty())
      throw header.location().error("a limit has neither min nor max", "Give at least one");
    double chance = risk.orElse(DEFAULT_RISK);
    if (!(chance > 0 && chance < 1)) {
      throw header
          .location()
          .near("risk")
          .error(
              "a limit's risk is " + Numbers.show(chance),
              "Give a chance between 0 and 1, or expected");
    }
    int firstStep = limited.firstStep(population);
    int firstMove = header.firstMove(firstStep, population);
    for (Reference level : levels().values())
      Objective.requireLevel(level, firstStep, firstMove, population);
  }

  @Override
  public Optional<TermOutput> output() {
    return Optional.of(limited);
  }

  @Override
  public Map<String, Reference> levels() {
    Map<String, Reference> levels = new LinkedHashMap<>();
    min.ifPresent(level -> levels.put("min", level));
    max.ifPresent(level -> levels.put("max", level));
    return levels;
  }

  @Override
  public boolean countsAgents() {
    return limited.isTotal() || risk.isPresent();
  }

  @Override
  public BoundTerm bind(Population population, Baseline baseline) {
    return new BoundOutputLimit(this, population, baseline);
  }

  private static final class BoundOutputLimit implements BoundTerm {
    private final OutputLimit term;
    private final BoundOutput output;
    private final int firstMove;
    private final Map<String, double[]> levels = new LinkedHashMap<>();
    private final double[] min;
    private final double[] max;
    private final PopulationLoss loss;

    BoundOutputLimit(OutputLimit term, Population population, Baseline baseline) {
      this.term = term;
      output = new BoundOutput(term.limited, population, baseline);
      firstMove = term.header.firstMove(output.firstStep(), population);
      int moves = population.moves();
      PerStep<double[]> nominal = output.baseline(baseline);
      term.levels()
          .forEach(
              (key, level) ->
                  levels.put(
                      key,
                      level.values(output.firstStep(), firstMove, moves, () -> nominal.at(0))));

      min = levels.getOrDefault("min", Vectors.filled(moves, Double.NEGATIVE_INFINITY));
      max = levels.getOrDefault("max", Vectors.filled(moves, Double.POSITIVE_INFINITY));
      loss =
          new PopulationLoss(
              output.statistics(), IntStream.range(0, moves).mapToObj(this::lossAt).toList());
    }

    private MoveLoss lossAt(int move) {
      if (move < firstMove) return IntervalLoss.NONE;
      if (min[move] > max[move]) {
        throw term.header
            .location()
            .error(
                "at step %d the limit's min, %s, is above its max, %s"
                    .formatted(step(move), Numbers.show(min[move]), Numbers.show(max[move])),
                "Lower min, or raise max");
      }
      double size = Math.min(size(min[move]), size(max[move]));
      return IntervalLoss.limit(
          new double[] {output.toStatistic(min[move])},
          new double[] {output.toStatistic(max[move])},
          new double[] {TOLERANCE * size},
          output.positiveRange());
    }

    private double size(double level) {
      return Math.max(Math.abs(level) / output.scale(), NEAR_ZERO * output.positiveRange());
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
    public Optional<BoundOutput> output() {
      return Optional.of(output);
    }

    @Override
    public Map<String, double[]> levels() {
      return levels;
    }

    @Override
    public List<ObjectiveFigure.StepValue> score(int move, double[] measured) {
      double value = output.toValue(measured[0]);
      return List.of(
          new ObjectiveFigure.StepValue(
              Math.max(0, Math.max(value - max[move], min[move] - value))));
    }

    @Override
    public Summary summarize(Planned plan) {
      return LimitFigures.bindingSteps(this, plan);
    }

    @Override
    public String loosening(double change) {
      return LimitFigures.loosening(term.header, change > 0 ? max : min, change * output.scale());
    }
  }
}
