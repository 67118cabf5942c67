package dev.formiga.control.fit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.compute.ThreadLimit;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.plants.equations.EquationsPlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.Axis;
import java.util.List;
import java.util.Random;
import org.apache.commons.math3.stat.regression.SimpleRegression;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FitterTest {
  private static final String LAG =
      """
      plant:
        type: equations
        constants:
          kept: {guess: 0.5, min: 0, max: 1}
          gain: {guess: 3, min: 0.1, max: 10}
          noise: {guess: 1, min: 0.01, max: 10}
          error: {guess: 1, min: 0.01, max: 10}
          extra: 1
        state: {x: {range: [-10, 10], points: 3}}
        action: {u: {range: [-1, 1], points: 3}}
        next: {x: {mean: kept*x + extra*gain*u, std: noise}}
      sensor: {y: {mean: x, std: error}}
      initial: {normal: {x: {mean: 0, std: 1}}}
      """;

  private static final double[] TRUTH = {0.8, 1, 0.3, 0.4};

  private double[][] readings = {};
  private double[][] actions = {};

  /** Runs the plant of {@link #LAG} with its true constants, and misses one reading in ten. */
  private void simulate(int steps, long seed) {
    Random random = new Random(seed);
    readings = new double[steps][1];
    actions = new double[steps][1];
    double x = random.nextGaussian();
    for (int t = 0; t < steps; t++) {
      readings[t][0] = t % 10 == 9 ? Double.NaN : x + TRUTH[3] * random.nextGaussian();
      actions[t][0] = random.nextDouble(-1, 1);
      x = TRUTH[0] * x + TRUTH[1] * actions[t][0] + TRUTH[2] * random.nextGaussian();
    }
  }

  private Fit fit(Scenario scenario, int starts) {
    return new Fitter(scenario)
        .fit(List.of(FitLog.of(scenario, readings, actions)), starts, Progress.NONE);
  }

  private Fit fit(String yaml) {
    return fit(Scenario.parse(yaml), Fitter.DEFAULT_STARTS);
  }

  @Test
  void aFridgeIsFittedAsItIsWrittenForTheDesign() {
    Random random = new Random(3);
    readings = new double[400][1];
    actions = new double[400][1];
    double temp = 4;
    for (int t = 0; t < actions.length; t++) {
      double before = t == 0 ? 0 : actions[t - 1][0];
      readings[t][0] = temp + 0.05 * random.nextGaussian();
      actions[t][0] = random.nextDouble() < 0.2 ? 1 - before : before;
      temp += 0.01 * (22 - temp) - actions[t][0] * (before == 1 ? 0.4 : 0.1);
    }
    Fit fit =
        fit(
            """
            plant:
              type: equations
              constants:
                cold: {guess: 0.2, min: 0.01, max: 2}
                warm: {guess: 0.2, min: 0.01, max: 2}
              state:
                temp: {range: [-10, 20], points: 31}
                cooling: {values: [off, on]}
              action: {run: {values: [off, on]}}
              next:
                temp: temp + 0.01*(22 - temp) - run*if(cooling == on, warm, cold)
                cooling: run
            initial: nominal
            sensor: {probe: {mean: temp, std: 0.05}}
            """);
    assertFinds(0.1, fit.constants().get(0));
    assertFinds(0.4, fit.constants().get(1));
  }

  private static void assertWarns(Fit fit, String words) {
    assertTrue(
        fit.warnings().stream().anyMatch(warning -> warning.contains(words)),
        fit.warnings().toString());
  }

  private static void assertFinds(double truth, FittedConstant constant) {
    assertEquals(truth, constant.value(), 4 * constant.stderr().orElseThrow(), constant.name());
  }

  @Test
  void aStraightLineGetsTheFiguresOfLeastSquares() {
    simulate(100, 1);
    readings[0][0] = Double.NaN;
    SimpleRegression line = new SimpleRegression();
    Random random = new Random(2);
    for (int t = 1; t < readings.length; t++) {
      // The figures of least squares hold only for errors that are independent.
      readings[t][0] = 2 + actions[t - 1][0] + random.nextGaussian();
      line.addData(actions[t - 1][0], readings[t][0]);
    }
    EquationsPlant plant =
        EquationsPlant.builder()
            .constant("slope", 0, -50, 50)
            .constant("level", 7, -50, 50)
            .constant("error", 10, 0, 100)
            .action(Axis.range("u", -1, 1, 3))
            .state(Axis.range("x", -9, 9, 3), "level + slope*u", "0")
            .build();
    List<FittedConstant> found =
        fit(Scenario.builder(plant).sensor("y", "x", "error").build(), 2).constants();
    // The likelihood divides the squared errors by n, and least squares by n − 2.
    double n = (double) line.getN();
    double shrink = Math.sqrt((n - 2) / n);
    double error = Math.sqrt(line.getSumSquaredErrors() / n);
    double[] values = {line.getSlope(), line.getIntercept(), error};
    double[] stderrs = {
      shrink * line.getSlopeStdErr(), shrink * line.getInterceptStdErr(), error / Math.sqrt(2 * n)
    };
    for (int k = 0; k < values.length; k++) {
      // A search ends when it could gain 1e-7, which is within 0.0005 standard errors.
      assertEquals(values[k], found.get(k).value(), 1e-3 * stderrs[k]);
      assertEquals(stderrs[k], found.get(k).stderr().orElseThrow(), 1e-3 * stderrs[k]);
    }
  }

  @Test
  void intervalsCoverTheTruthAsOftenAsTheyClaim() {
    Scenario scenario = Scenario.parse(LAG);
    int logs = 200;
    int[] inInterval = new int[TRUTH.length];
    int[] inOneError = new int[TRUTH.length];
    Random seeds = new Random(1);
    for (int run = 0; run < logs; run++) {
      simulate(300, seeds.nextLong());
      List<FittedConstant> found = fit(scenario, 1).constants();
      for (int k = 0; k < TRUTH.length; k++) {
        FittedConstant constant = found.get(k);
        if (constant.low() <= TRUTH[k] && TRUTH[k] <= constant.high()) inInterval[k]++;
        if (Math.abs(constant.value() - TRUTH[k]) < constant.stderr().orElseThrow())
          inOneError[k]++;
      }
    }
    // Each count is binomial. One of the eight misses 3.5σ for under 1 seed in 100.
    for (int k = 0; k < TRUTH.length; k++) {
      assertEquals(0.95 * logs, inInterval[k], 3.5 * Math.sqrt(logs * 0.95 * 0.05));
      assertEquals(0.683 * logs, inOneError[k], 3.5 * Math.sqrt(logs * 0.683 * 0.317));
    }
  }

  /** The readings' errors last, or are larger than stated, and the model knows of neither. */
  @ParameterizedTest
  @CsvSource({"0.9, error", "0.5, error", "0, 0.1"})
  void intervalsStillCoverWhereTheNoisesAreWrong(double lasting, String std) {
    Scenario scenario =
        Scenario.parse(
            """
            plant:
              type: equations
              constants:
                kept: {guess: 0.7, min: 0, max: 1}
                gain: {guess: 1, min: 0.1, max: 10}
                error: {guess: 0.3, min: 0.01, max: 10}
              state: {x: {range: [-10, 10], points: 3}}
              action: {u: {range: [-1, 1], points: 3}}
              next: {x: kept*x + gain*u}
            sensor: {y: {mean: x, std: %s}}
            initial: {normal: {x: {mean: 0, std: 0.001}}}
            """
                .formatted(std));
    int logs = 100;
    int[] covered = new int[2];
    Random random = new Random(1);
    readings = new double[400][1];
    actions = new double[400][1];
    for (int run = 0; run < logs; run++) {
      double x = 0;
      double error = random.nextGaussian();
      for (int t = 0; t < readings.length; t++) {
        readings[t][0] = x + 0.3 * error;
        actions[t][0] = t % 10 == 0 ? random.nextDouble(-1, 1) : actions[t - 1][0];
        x = TRUTH[0] * x + TRUTH[1] * actions[t][0];
        error = lasting * error + Math.sqrt(1 - lasting * lasting) * random.nextGaussian();
      }
      List<FittedConstant> found = fit(scenario, 1).constants();
      for (int k = 0; k < covered.length; k++) {
        if (found.get(k).low() <= TRUTH[k] && TRUTH[k] <= found.get(k).high()) covered[k]++;
      }
    }
    for (int count : covered) assertEquals(0.95 * logs, count, 3.5 * Math.sqrt(logs * 0.95 * 0.05));
  }

  @Test
  void aRightModelHasNoWarningAndAnyThreadsGiveTheSameFit() {
    simulate(300, 2);
    Fit fit = fit(LAG);
    assertEquals(List.of(), fit.warnings());
    assertEquals(fit.constants(), new ThreadLimit(1).call(() -> fit(LAG)).constants());
    assertEquals(fit.constants(), new ThreadLimit(3).call(() -> fit(LAG)).constants());
  }

  @Test
  void constantsThatOnlyActAsAProductAreNamedAndLeaveTheOthersAsTheyWere() {
    simulate(300, 2);
    Fit plain = fit(LAG);
    Fit fit = fit(LAG.replace("extra: 1", "extra: {guess: 1, min: -5, max: 5}"));
    assertWarns(fit, "cannot tell gain and extra apart");
    assertEquals(1, fit.warnings().size(), fit.warnings().toString());
    assertTrue(fit.constants().get(1).stderr().isEmpty());
    assertTrue(fit.constants().get(4).stderr().isEmpty());
    assertEquals(plain.logLikelihood(), fit.logLikelihood(), 1e-6);
    double stderr = plain.constants().get(0).stderr().orElseThrow();
    assertEquals(stderr, fit.constants().get(0).stderr().orElseThrow(), 1e-2 * stderr);
  }

  @Test
  void aConstantThatNeverActsKeepsItsGuess() {
    simulate(100, 2);
    Fit fit =
        fit(
            LAG.replace("extra: 1", "extra: {guess: 2, min: 1, max: 5}")
                .replace("extra*gain*u", "gain*u + extra*(u > 1)"));
    assertWarns(fit, "says nothing about extra");
    assertEquals(2, fit.values().get("extra"), 1e-12);
  }

  @Test
  void aConstantAtItsLimitIsExactlyThereAndHasNoStandardError() {
    simulate(300, 2);
    Fit fit = fit(LAG.replace("min: 0, max: 1", "min: 0, max: 0.7"));
    assertWarns(fit, "kept sits at its limit, max 0.7");
    assertEquals(0.7, fit.values().get("kept"));
    assertTrue(fit.constants().get(0).stderr().isEmpty());
    assertTrue(fit.constants().get(1).stderr().isPresent());
  }

  @ParameterizedTest
  @CsvSource({"0", "0.000001"})
  void aNoiseThatIsNotNeededGoesToItsLimit(double min) {
    simulate(100, 2);
    // These errors alternate, which any noise in the plant could only explain worse.
    double x = 0;
    for (int t = 0; t < readings.length; x = 0.8 * x + actions[t++][0])
      readings[t][0] = x + (t % 2 - 0.5);
    Fit fit = fit(LAG.replace("noise: {guess: 1, min: 0.01", "noise: {guess: 1, min: " + min));
    // A limit of 0 is approached to a billionth of the guess, which is 1.
    assertEquals(Math.max(min, 1e-9), fit.values().get("noise"), 1e-20);
    assertWarns(fit, "noise sits at its limit");
    assertWarns(fit, "are correlated");
  }

  @Test
  void aSensorWithNoErrorStillGivesAScenarioThatLoads() {
    simulate(100, 2);
    // These disturbances last, which any error in the readings could only explain worse.
    double x = 0;
    for (int t = 0; t < readings.length; t++) {
      readings[t][0] = x;
      x = 0.8 * x + actions[t][0] + 0.2 * Math.sin(t);
    }
    Fit fit = fit(LAG.replace("error: {guess: 1, min: 0.01", "error: {guess: 1, min: 0"));
    assertWarns(fit, "error sits at its limit, min 0.");
    assertEquals(1e-9, fit.scenario().plant().constants().get("error"), 1e-20);
  }

  @Test
  void anOptimumOfTheOtherSignIsNamed() {
    simulate(300, 2);
    Fit fit =
        fit(LAG.replace("min: 0.1, max: 10", "min: -9, max: 9").replace("*gain*", "*gain^2*"));
    assertFinds(1, fit.constants().get(1));
    assertWarns(fit, "second optimum is about as good, with the same log-likelihood: gain = -");
  }

  @Test
  void otherStartsEscapeTheLesserOptimumOfTheGuess() {
    Random random = new Random(1);
    readings = new double[40][1];
    actions = new double[40][1];
    for (int t = 0; t < readings.length; t++)
      readings[t][0] = Math.sin(1.7 * t) + 0.1 * random.nextGaussian();
    // The likelihood has a peak in about every 0.16 of the frequency.
    String yaml =
        """
        plant:
          type: equations
          constants: {frequency: {guess: 0.5, min: 0, max: 3}}
          state: {x: {range: [-1, 1], points: 3}}
          action: {u: {range: [0, 1], points: 2}}
          next: {x: x}
        sensor: {y: {mean: x + sin(frequency*t), std: 0.1}}
        """;
    assertTrue(fit(Scenario.parse(yaml), 1).values().get("frequency") < 1);
    assertFinds(1.7, fit(yaml).constants().get(0));
  }

  @Test
  void aWildReadingAndAWrongSizeOfNoiseAreNamed() {
    simulate(300, 2);
    String fixed = LAG.replace("std: noise", "std: 0.1").replace("std: error", "std: 0.1");
    assertWarns(fit(fixed), "times the size that the noises allow for");
    readings[40][0] = -999;
    assertWarns(fit(LAG), "first -999 at step 40");
  }

  @Test
  void anAngleIsFollowedRoundItsCircle() {
    Random random = new Random(3);
    readings = new double[200][1];
    actions = new double[200][1];
    double angle = 3;
    double speed = 0;
    for (int t = 0; t < readings.length; t++) {
      readings[t][0] = Math.IEEEremainder(angle + 0.05 * random.nextGaussian(), 2 * Math.PI);
      actions[t][0] = random.nextDouble();
      angle += speed;
      speed = 0.7 * speed + 0.6 * actions[t][0] + 0.02 * random.nextGaussian();
    }
    Fit fit =
        fit(
            """
            plant:
              type: equations
              constants: {kept: {guess: 0.5, min: 0, max: 1}, gain: {guess: 0.3, min: 0.1, max: 2}}
              state:
                angle: {range: [-pi, pi], points: 8, periodic: true}
                speed: {range: [-5, 5], points: 3}
              action: {u: {range: [0, 1], points: 3}}
              next: {angle: angle + speed, speed: {mean: kept*speed + gain*u, std: 0.02}}
            sensor: {y: {mean: angle, std: 0.05}}
            """);
    assertFinds(0.7, fit.constants().get(0));
    assertFinds(0.6, fit.constants().get(1));
    assertEquals(List.of(), fit.warnings());
  }

  @Test
  void aFreeRunHeedsNoReadingAfterItsWarmUp() {
    simulate(100, 2);
    Scenario scenario = Scenario.parse(LAG);
    Fit fit = fit(scenario, 1);
    Prediction run = fit.freeRun(FitLog.of(scenario, readings, actions), 20);
    double x = fit.predictions().get(0).means(0)[20];
    double squares = 0;
    for (int t = 20; t < readings.length; t++) {
      assertEquals(x, run.means(0)[t], 1e-9);
      if (t % 10 != 9) squares += Math.pow(readings[t][0] - x, 2);
      x = fit.values().get("kept") * x + fit.values().get("gain") * actions[t][0];
    }
    assertEquals(Math.sqrt(squares / 72), run.rms().get("y"), 1e-9);
  }

  @Test
  void aGuessAtWhichThePlantIsUndefinedIsLeftBehind() {
    simulate(200, 2);
    Fit fit = fit(LAG.replace("*gain*", "*sqrt(2 - gain)*"));
    assertFinds(1, fit.constants().get(1));
    assertFalse(fit.warnings().toString().contains("limit"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          min: 0, max: 1        | min: 1, max: 1               | has min 1 and max 1
          guess: 0.5            | guess: 2                     | kept.guess
          , max: 1}             | }                            | has no "max"
          std: error}           | std: error, student: 3}      | normal errors
          {normal: {x: {mean: 0, std: 1}}} | {cost: abs(x)}    | initial is not one
          x: {range: [-10, 10], points: 3} | x: {values: [0, 1]} | x has listed values
          kept*x                | log(-kept - x*x)             | move from step 0 is undefined
          """)
  void whatCannotBeFittedIsRefused(String from, String to, String words) {
    simulate(20, 2);
    String message =
        assertThrows(InputException.class, () -> fit(LAG.replace(from, to))).getMessage();
    assertTrue(message.contains(words), message);
  }
}
