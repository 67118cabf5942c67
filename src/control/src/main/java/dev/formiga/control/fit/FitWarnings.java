package dev.formiga.control.fit;

import dev.formiga.control.fit.GlobalSearch.Optimum;
import dev.formiga.control.internal.input.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Puts into sentences what makes a fit doubtful. */
final class FitWarnings {
  /** Two constants whose errors have this correlation are hard to tell apart. */
  private static final double CORRELATED = 0.99;

  /** So are two with this correlation, if each is only known within a factor of about two. */
  private static final double CORRELATED_IF_VAGUE = 0.9;

  private static final double VAGUE = 0.35;

  /** A reading that is so many stds from its prediction is wild. */
  private static final double WILD = 8;

  /** A statistic of the residuals must be this many of its own stds off before it is named. */
  private static final double SIGNIFICANT = 4;

  private static final double NOTABLE_CORRELATION = 0.3;
  private static final double NOTABLE_RATIO = 1.5;

  private final List<String> sentences = new ArrayList<>();
  private final List<FittedConstant> constants;

  FitWarnings(List<FittedConstant> constants) {
    this.constants = constants;
  }

  List<String> sentences() {
    return List.copyOf(sentences);
  }

  void addLogs(List<FitLog> logs) {
    logs.forEach(log -> sentences.addAll(log.warnings()));
  }

  /** Names the constants that sit at a limit, or that the logs do not determine. */
  void addConstants(SearchSpace space, Score optimum, Uncertainty uncertainty) {
    for (List<Integer> group : uncertainty.confounded)
      sentences.add(
          "The log cannot tell "
              + names(group)
              + " apart: other values of them together fit just as well. Give one of them its"
              + " known value, or log something that separates them.");
    for (int k = 0; k < constants.size(); k++) {
      FittedConstant constant = constants.get(k);
      double range = space.high[k] - space.low[k];
      if (space.isAtLimit(optimum.point, k))
        sentences.add(
            constant.name()
                + " sits at its limit, "
                + (optimum.point[k] == space.low[k]
                    ? "min " + Numbers.show(constant.low())
                    : "max " + Numbers.show(constant.high()))
                + ". Widen that if the constant can lie beyond it; if not, the equations may lack"
                + " something, or may not need this constant.");
      else if (!uncertainty.hasEffect(k))
        sentences.add(
            "The log says nothing about " + constant.name() + ", so its value is arbitrary.");
      else if (uncertainty.stderr(k)
          > (space.isLogarithmic(k) ? Math.min(1, range / 2) : range / 2))
        sentences.add(
            "The log says little about "
                + constant.name()
                + ", which may be anything from "
                + Numbers.show(constant.low(), 3)
                + " to "
                + Numbers.show(constant.high(), 3)
                + ".");
      for (int j = 0; j < k; j++) addPair(j, k, uncertainty);
    }
  }

  private void addPair(int j, int k, Uncertainty uncertainty) {
    double correlation = uncertainty.correlation(j, k);
    boolean vague = Math.min(uncertainty.stderr(j), uncertainty.stderr(k)) > VAGUE;
    if (Math.abs(correlation) > (vague ? CORRELATED_IF_VAGUE : CORRELATED))
      sentences.add(
          "The log can hardly tell "
              + names(List.of(j, k))
              + " apart: their errors have a correlation of "
              + Numbers.show(correlation, 4)
              + ", so neither can be changed or used without the other.");
  }

  /** Names another optimum that is about as good, with the constants in which it differs. */
  void addSecondOptimum(Map<String, Double> differing, double gap) {
    List<String> values = new ArrayList<>();
    differing.forEach((name, value) -> values.add(name + " = " + Numbers.show(value, 4)));
    sentences.add(
        "A second optimum is about as good, "
            + (gap < 0.005
                ? "with the same log-likelihood"
                : "with a log-likelihood only " + Numbers.show(gap, 2) + " lower")
            + ": "
            + String.join(", ", values)
            + ". The standard errors do not allow for it. Narrow the limits if you know which is"
            + " right.");
  }

  void addSearch(Optimum best, int reaching, int starts) {
    if (!best.converged())
      sentences.add(
          "The search was still climbing when it stopped, so better constants may exist. Fit again"
              + " with these as the guesses.");
    if (reaching == 1 && starts > 1)
      sentences.add(
          "Only one of "
              + starts
              + " starts reached this optimum, so a better one may exist. Use more starts, or"
              + " narrower limits.");
  }

  /**
   * Says where a sensor's residuals are not the independent standard normals that they should be.
   */
  void addResiduals(List<Prediction> predictions, int sensor, Residuals residuals) {
    String name = predictions.get(0).sensors().get(sensor);
    double chance = SIGNIFICANT / Math.sqrt((double) residuals.count());
    double correlation = residuals.autocorrelation(1);
    if (Math.abs(correlation) > Math.max(chance, NOTABLE_CORRELATION))
      sentences.add(
          "The errors in predicting "
              + name
              + " are correlated, by "
              + Numbers.show(correlation, 2)
              + " from one reading to the next. The equations or their noises miss something. The"
              + " standard errors allow for the correlation, but not for wrong equations.");
    double ratio = residuals.rms();
    if (Math.abs(Math.log(ratio)) > Math.max(chance, Math.log(NOTABLE_RATIO)))
      sentences.add(
          "The errors in predicting "
              + name
              + " are "
              + Numbers.show(ratio, 2)
              + " times the size that the noises allow for."
              + " Let the fit find the sensor's std, within wide limits.");
    // Wild readings inflate the fitted noise, so they are judged against the other residuals.
    double spread = Math.max(residuals.robustStd(), ratio / 4);
    for (Prediction prediction : predictions) addWild(prediction, sensor, spread);
  }

  private void addWild(Prediction prediction, int sensor, double spread) {
    double[] residuals = prediction.residuals(sensor);
    int[] wild =
        IntStream.range(0, residuals.length)
            .filter(t -> Math.abs(residuals[t]) > WILD * spread)
            .toArray();
    if (wild.length == 0) return;
    sentences.add(
        prediction.log().name()
            + " has "
            + Numbers.count(wild.length, "wild reading")
            + " of "
            + prediction.sensors().get(sensor)
            + ", first "
            + Numbers.show(prediction.readings(sensor)[wild[0]])
            + " at step "
            + wild[0]
            + ". If the sensor was at fault, empty that cell, because it pulls the whole fit.");
  }

  private String names(List<Integer> group) {
    List<String> names = group.stream().map(k -> constants.get(k).name()).toList();
    int last = names.size() - 1;
    return String.join(", ", names.subList(0, last)) + " and " + names.get(last);
  }
}
