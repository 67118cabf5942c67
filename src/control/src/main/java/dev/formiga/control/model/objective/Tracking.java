package dev.formiga.control.model.objective;

import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.Reference;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.model.population.MoveLoss;
import dev.formiga.control.model.population.PopulationLoss;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Makes an output follow a signal, at a loss of weight/2 · Σ (y_t − reference_t)².
 *
 * @param weight above 0
 * @param scale multiplies the departure of the reference from the baseline
 */
public record Tracking(
    TermHeader header, TermOutput tracked, Reference wanted, double weight, double scale)
    implements Term {
  static final ObjectiveFigure RMS =
      new ObjectiveFigure(
          "track",
          "tracking_rms",
          "RMS error of the tracked output",
          ObjectiveFigure.OverRun.RMS,
          Optional.empty(),
          "To limit a variable's distance from its ideal mean, write NAME_rms");

  static final ObjectiveFigure PRECISION =
      new ObjectiveFigure(
          "track",
          "precision",
          "1 less the mean error, as a share of the mean change that is asked for",
          ObjectiveFigure.OverRun.SHARE_LEFT,
          Optional.empty(),
          "Add one, or remove the requirement");

  @Override
  public String type() {
    return "track";
  }

  @Override
  public List<ObjectiveFigure> figures() {
    return List.of(RMS, PRECISION);
  }

  @Override
  public void require(Population population) {
    int firstStep = tracked.firstStep(population);
    Objective.requireLevel(wanted, firstStep, header.firstMove(firstStep, population), population);
  }

  @Override
  public Optional<TermOutput> output() {
    return Optional.of(tracked);
  }

  @Override
  public Optional<Reference> reference() {
    return Optional.of(wanted);
  }

  @Override
  public Map<String, Reference> levels() {
    return Map.of("reference", wanted);
  }

  @Override
  public boolean countsAgents() {
    return tracked.isTotal();
  }

  @Override
  public BoundTerm bind(Population population, Baseline baseline) {
    BoundOutput output = new BoundOutput(tracked, population, baseline);
    return new BoundTracking(this, population, output, output.baseline(baseline));
  }

  private static final class BoundTracking implements BoundTerm {
    private final Tracking term;
    private final Population population;
    private final BoundOutput output;
    private final PerStep<double[]> baseline;
    private final int firstMove;
    private final double[] reference;
    private final PopulationLoss loss;

    BoundTracking(
        Tracking term, Population population, BoundOutput output, PerStep<double[]> baseline) {
      this.term = term;
      this.population = population;
      this.output = output;
      this.baseline = baseline;
      firstMove = term.header.firstMove(output.firstStep(), population);
      reference =
          term.wanted.values(
              output.firstStep(), firstMove, population.moves(), () -> baseline.at(0));
      for (int move = 0; term.scale != 1 && move < reference.length; move++)
        reference[move] += (term.scale - 1) * (reference[move] - baseline.at(0)[move]);
      loss =
          new PopulationLoss(
              output.statistics(), Arrays.stream(reference).mapToObj(this::lossAt).toList());
    }

    private MoveLoss lossAt(double level) {
      if (Double.isNaN(level)) return IntervalLoss.NONE;
      return IntervalLoss.quadratic(
          new double[] {output.toStatistic(level)},
          term.weight * output.scale() * output.scale(),
          output.positiveRange());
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
      return Map.of("reference", reference);
    }

    @Override
    public Optional<double[]> baseline() {
      return Optional.of(baseline.at(0));
    }

    @Override
    public BoundTerm following(Reference live) {
      Tracking other = new Tracking(term.header, term.tracked, live, term.weight, term.scale);
      return new BoundTracking(other, population, output, baseline);
    }

    @Override
    public List<ObjectiveFigure.StepValue> score(int move, double[] measured) {
      double error = output.toValue(measured[0]) - reference[move];
      double asked = Math.abs(reference[move] - baseline.at(0)[move]);
      // A reference that differs from the baseline by rounding alone asks for nothing.
      boolean asks = asked > 1e-9 * output.range() * output.scale();
      return List.of(
          new ObjectiveFigure.StepValue(error),
          new ObjectiveFigure.StepValue(Math.abs(error), asks ? asked : 0));
    }

    @Override
    public Summary summarize(Planned plan) {
      double[] wanted = Arrays.copyOfRange(reference, firstMove, reference.length);
      double[] errors = new double[wanted.length];
      Arrays.setAll(errors, i -> output.toValue(plan.measured().get(firstMove + i)[0]) - wanted[i]);
      Shortfall shortfall =
          new Shortfall(errors, wanted, step(firstMove), output.range() * output.scale());
      double meanSquare = Arrays.stream(errors).map(e -> e * e).average().orElseThrow();
      return new Summary(
          List.of(
              Map.entry("planned_rms", Math.sqrt(meanSquare)),
              Map.entry("short_steps", shortfall.steps())),
          shortfall.notes());
    }
  }
}
