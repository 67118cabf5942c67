package dev.formiga.control.filter.output;

import dev.formiga.control.filter.Filter;
import dev.formiga.control.filter.ParticleFilter;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Sums up a filter's whole run in constant memory, and words any warnings for its user. */
public final class FilterSummary implements EstimateRecorder {
  private static final int STEPS_SHOWN = 10;

  /** Below this many effective particles, an estimate's error is over a third of its std. */
  private static final double MIN_ESS = 9;

  private final List<String> firstCollapses = new ArrayList<>();
  private int collapses;
  private int resamplings;
  private double minEss = Double.POSITIVE_INFINITY;
  private int minEssStep;

  @Override
  public void record(Filter filter, double[] reading) {
    if (filter.outcome().isCollapse() && collapses++ < STEPS_SHOWN) {
      firstCollapses.add(
          filter.step()
              + " ("
              + filter.outcome().name().toLowerCase(Locale.ROOT).replace('_', ' ')
              + ")");
    }
    if (!(filter instanceof ParticleFilter particles)) return;
    if (particles.resamples()) resamplings++;
    if (particles.ess() < minEss) {
      minEss = particles.ess();
      minEssStep = filter.step();
    }
  }

  /** A line on the method and its result. */
  public String summary(Filter filter) {
    String method =
        filter instanceof ParticleFilter particles
            ? String.format(
                Locale.ROOT,
                "%,d particles, resampled %,d times, least ESS %,.0f",
                particles.particles(),
                resamplings,
                minEss)
            : switch (filter.method()) {
              case "kalman" -> "the exact Kalman filter";
              case "extended" -> "the extended Kalman filter";
              default -> "the exact " + filter.method() + " filter";
            };
    return String.format(
        Locale.ROOT,
        "%,d steps by %s; log-likelihood %s",
        filter.step() + 1,
        method,
        Numbers.show(filter.logLikelihood()));
  }

  /** Reasons to doubt the estimates. */
  public List<String> warnings(Filter filter) {
    List<String> warnings = new ArrayList<>();
    if (collapses > 0) {
      warnings.add(
          "The weights collapsed at "
              + (collapses == 1 ? "step " : collapses + " steps: ")
              + String.join(", ", firstCollapses)
              + (collapses > STEPS_SHOWN ? " and more" : "")
              + ". No likely state explains the reading there: check it, or give the sensor heavy tails with student.");
    }
    if (!(filter instanceof ParticleFilter particles)) return warnings;
    if (minEss < MIN_ESS) {
      warnings.add(
          String.format(
              Locale.ROOT,
              "The ESS fell to %.1f at step %d, so estimates near it are rough: use more particles.",
              minEss,
              minEssStep));
    }
    particles
        .exhausted()
        .forEach(
            (name, step) ->
                warnings.add(
                    "The particles ran out of distinct values of "
                        + Names.quote(name)
                        + " at step "
                        + step
                        + ", so its estimate and its spread cannot be trusted. Use more particles, narrow initial, or give it a small std in plant.next."));
    if (particles.dropped() > 0) {
      warnings.add(
          String.format(
              Locale.ROOT,
              "%,d particles were dropped where an expression was undefined or a sensor's std was not above 0.",
              particles.dropped()));
    }
    return warnings;
  }
}
