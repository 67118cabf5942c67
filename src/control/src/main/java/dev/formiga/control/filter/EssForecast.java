package dev.formiga.control.filter;

import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The limit H of a particle filter's N/ESS as N grows, and so its resampling schedule, found on a
 * finite or gridded plant with no particle drawn. With the kernel Q and the potentials g_k:
 *
 * <pre>
 * γ_k = γ_{k−1} Q g_k            H_k = Γ_k ⟨γ²_k, 1⟩ / ⟨γ_k, 1⟩²
 * γ²_k = γ²_{k−1} Q g_k²,  Γ_k = Γ_{k−1}       if H_{k−1} is below the threshold
 * γ²_k = γ_{k−1} Q g_k²,   Γ_k = ⟨γ_{k−1}, 1⟩   otherwise
 * </pre>
 *
 * γ_k/⟨γ_k, 1⟩ is the exact belief, and γ² is kept scaled so that its sum is H.
 */
public final class EssForecast {
  private final FilterOptions options;
  private final ForwardFilter exact;

  /** γ², and its prediction for the next step. */
  private final double[] second;

  private final double[] predicted;

  private double statistic = 1;

  /**
   * The forecast for a whole series.
   *
   * @param statistic H at each step
   * @param resampled the steps at which a large filter resamples
   * @param collapsed the steps whose readings no likely state explains
   * @param logLikelihood of the finite model
   */
  public record Forecast(
      List<Double> statistic,
      List<Integer> resampled,
      List<Integer> collapsed,
      double logLikelihood) {
    /** The step at which H is greatest. An ESS of E at every step needs E·H particles. */
    public int worst() {
      return statistic.indexOf(Collections.max(statistic));
    }
  }

  /** Forecasts a whole series. */
  public static Forecast forecast(Scenario scenario, ReadingSeries series, FilterOptions options) {
    EssForecast forecaster = new EssForecast(scenario, options);
    List<Double> statistic = new ArrayList<>();
    List<Integer> resampled = new ArrayList<>();
    List<Integer> collapsed = new ArrayList<>();
    series.forEach(
        (action, reading) -> {
          statistic.add(forecaster.next(action, reading));
          if (forecaster.resamples()) resampled.add(forecaster.exact.step());
          if (forecaster.exact.outcome().isCollapse()) collapsed.add(forecaster.exact.step());
        });
    return new Forecast(statistic, resampled, collapsed, forecaster.exact.logLikelihood());
  }

  /** Starts a forecast for a scenario, at the threshold of the options. */
  public EssForecast(Scenario scenario, FilterOptions options) {
    if (!(scenario.plant() instanceof FinitePlant)) {
      throw scenario.unsupported(
          "plant",
          "a resampling plan for a " + scenario.plant().type() + " plant",
          "A plan is computed on a grid, so write it as equations with points, or run its Kalman filter, which needs no particles");
    }
    this.options = options;
    exact = new ForwardFilter(scenario, new FiniteMdp(scenario).initial(), options.gate());
    second = new double[exact.prior().length];
    predicted = new double[second.length];
  }

  /** Takes the next step as {@link Filter#next(Input, double...)} does, and returns its H. */
  public double next(Input action, double... reading) {
    boolean carried = exact.step() >= 0 && !resamples();
    if (carried) exact.propagator().push(exact.step(), action, second, predicted);
    Filter.ReadingOutcome outcome = exact.next(action, reading);
    carried &= outcome != Filter.ReadingOutcome.RESTARTED && outcome != Filter.ReadingOutcome.LOST;
    double[] prior = exact.prior();
    double[] belief = exact.weights();
    double[] before = carried ? predicted : prior;
    statistic = 0;
    for (int x = 0; x < second.length; x++) {
      // The belief over the prior is g_k/p(y_k).
      second[x] =
          belief[x] == 0
              ? 0
              : Math.min(1e250, before[x] / prior[x] * belief[x] * (belief[x] / prior[x]));
      statistic += second[x];
    }
    return statistic;
  }

  /** Whether a large filter resamples at the last step. */
  public boolean resamples() {
    return options.resamplesAt(statistic);
  }
}
