package dev.formiga.control.feedback;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Decider;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import org.junit.jupiter.api.Test;

/** On an infinite fleet of heaters, so that there is no sampling error. */
class FeedbackTest {
  /** A heater that has just stopped rests for a step, in which it may not start. */
  private static final String HEATERS =
      """
      plant:
        type: markov
        states: [idle, hot, resting]
        actions: [stop, run]
        transitions:
          stop: [[1, 0, 0], [0, 0, 1], [1, 0, 0]]
          run: [[0, 1, 0], [0, 1, 0], [0, 1, 0]]
      ideal: {action: {cost: 3*abs(action - (state == 1)), forbid: action*(state == 2)}}
      objective: {type: track, output: {hot: 100}, reference: 49 + 10*sin(2*pi*t/100), weight: 10}
      initial: nominal
      horizon: 100
      then: repeat
      safe_action: nominal
      """;

  private static final Scenario SCENARIO = Scenario.parse(HEATERS);
  private static final Controller CONTROLLER = Synthesizer.synthesize(SCENARIO).controller();

  private final Feedback feedback = new Feedback(new FeedbackModel(SCENARIO, CONTROLLER));
  private final Decider decider = new Decider(CONTROLLER);
  private double idle = 0.5;
  private double hot = 0.5;

  /** The share of running heaters that trip in each step, which the model does not know. */
  private static final double TRIPS = 0.01;

  private static double wanted(long t) {
    return 49 + 10 * Math.sin(2 * Math.PI * (double) t / 100);
  }

  private double runs(long t, int state, double zeta) {
    double[] chances = new double[2];
    assertTrue(decider.probabilities(t, new double[] {state}, zeta, chances));
    return chances[1];
  }

  private double output() {
    return 100 * hot;
  }

  private void move(long t, double zeta) {
    double starting = idle * runs(t, 0, zeta);
    idle = 1 - hot - starting;
    hot = (hot * runs(t, 1, zeta) + starting) * (1 - TRIPS);
  }

  /** The worst error over some steps. */
  private double follow(long from, long to) {
    double worst = 0;
    for (long t = from; t < to; t++) {
      move(t, feedback.zeta(t, output(), Double.NaN));
      worst = Math.max(worst, Math.abs(output() - wanted(t + 1)));
    }
    return worst;
  }

  // Trips take 1% of an output that changes by at most 0.63 a step. A running mean of rate 0.15
  // trails that ramp by 0.0063/0.15 = 0.042.
  private static final double SETTLED = 0.05;

  @Test
  void aFleetThatDiffersFromTheModelIsHeldOnTheReferenceThroughRepeats() {
    assertTrue(follow(0, 50) > 5 * SETTLED);
    assertEquals(0, follow(50, 350), SETTLED);
  }

  @Test
  void aStandbyTakesOverAtAnyStep() {
    long start = 3_000_000_037L;
    follow(start, start + 50);
    assertEquals(0, follow(start + 50, start + 150), SETTLED);
  }

  @Test
  void withNoReadingThereIsNoTiltAndAfterAGapItRecovers() {
    follow(0, 50);
    assertEquals(0, feedback.zeta(50, Double.NaN, Double.NaN));
    assertEquals(0, feedback.zeta(51, 1e9, Double.NaN));
    for (int t = 50; t < 80; t++) move(t, 0);
    assertEquals(0, follow(80, 120), 1);
    assertEquals(0, follow(120, 200), SETTLED);
  }

  @Test
  void aReferenceOutOfReachWindsNothingUp() {
    for (int t = 0; t < 500; t++) {
      double zeta = feedback.zeta(t, output(), 1000);
      assertTrue(zeta > 0 && 100 * zeta <= 21);
      move(t, zeta);
    }
    assertTrue(output() > 95);
    for (int t = 500; t < 550; t++) {
      move(t, feedback.zeta(t, output(), 30));
      // The model has not known of the 2% that had tripped or were resting: the most it can miss
      // by.
      assertEquals(30, output(), t < 540 ? 2 : SETTLED);
    }
  }

  /**
   * Each reading is from just before or just after the fleet's switch, at random. The reference
   * moves by up to 0.63 a step, and a reading's place in time is in doubt by one step.
   */
  @Test
  void aMeterInPhaseWithTheFramesDoesNotMakeTheFleetSwing() {
    SplittableRandom random = new SplittableRandom(5);
    for (int lag : new int[] {0, 1, 2}) {
      Feedback fresh = new Feedback(new FeedbackModel(SCENARIO, CONTROLLER));
      double[] outputs = new double[600];
      for (int t = 0; t < outputs.length; t++) {
        outputs[t] = output();
        if (t > 200) assertEquals(wanted(t), outputs[t], 0.63 + 0.5, "lag " + lag + " at " + t);
        move(t, fresh.zeta(t, outputs[Math.max(0, t - lag - random.nextInt(2))], Double.NaN));
      }
    }
  }

  /** Both families keep the chance of each action above 0.02, and the plan often needs no more. */
  @Test
  void feedbackHoldsTheReferenceWithoutLeavingAFamily() throws IOException {
    for (String family :
        List.of("categorical, min: 0.02", "mixture, components: [[0.98, 0.02], [0.02, 0.98]]")) {
      String unforbidden = HEATERS.replace(", forbid: action*(state == 2)", "");
      Scenario scenario = Scenario.parse(unforbidden + "controller: {family: " + family + "}");
      ByteArrayOutputStream file = new ByteArrayOutputStream();
      Synthesizer.synthesize(scenario).controller().write(file);
      Controller controller = Controller.load("law", file.toByteArray());
      Decider bounded = new Decider(controller);
      Feedback fresh = new Feedback(new FeedbackModel(scenario, controller));
      double[] shares = {0.5, 0.5, 0};
      double[] chances = new double[2];
      for (int t = 0; t < 300; t++) {
        boolean isOutOfReach = t >= 280;
        double zeta = fresh.zeta(t, 100 * shares[1], isOutOfReach ? 1000 : Double.NaN);
        double[] next = new double[3];
        for (int x = 0; x < 3; x++) {
          assertTrue(bounded.probabilities(t, new double[] {x}, zeta, chances));
          assertEquals(0.5, chances[1], 0.48 + 1e-8);
          next[1] += shares[x] * chances[1] * (1 - TRIPS);
          next[x == 1 ? 2 : 0] += shares[x] * (1 - chances[1] * (1 - TRIPS));
        }
        shares = next;
        if (t > 50 && !isOutOfReach) assertEquals(wanted(t + 1), 100 * shares[1], SETTLED);
      }
      assertEquals(0.98 * (1 - TRIPS), shares[1], 0.01);
    }
  }

  @Test
  void aMeterThatLagsDoesNotMakeTheFleetSwing() {
    for (int lag : new int[] {1, 2, 4}) {
      Feedback fresh = new Feedback(new FeedbackModel(SCENARIO, CONTROLLER));
      double[] outputs = new double[400];
      for (int t = 0; t < outputs.length; t++) {
        outputs[t] = output();
        if (t > 200) assertEquals(wanted(t), outputs[t], 0.5, "lag " + lag + " at " + t);
        move(t, fresh.zeta(t, outputs[Math.max(0, t - lag)], Double.NaN));
      }
    }
  }

  @Test
  void mostOfAMetersNoiseStaysOutOfTheFleet() {
    SplittableRandom random = new SplittableRandom(55);
    double squares = 0;
    for (int t = 0; t < 1100; t++) {
      move(t, feedback.zeta(t, output() + 0.3 * random.nextGaussian(), Double.NaN));
      if (t >= 100) squares += Math.pow(output() - wanted(t + 1), 2);
    }
    // Taking each reading at its word would pass on all of the noise's variance, and more.
    assertTrue(squares / 1000 < 0.3 * 0.3 / 2, "variance " + squares / 1000);
  }

  @Test
  void whereThePlanGivesUpOnTheReferenceTheFeedbackDoesNotChaseIt() {
    Scenario lax = Scenario.parse(HEATERS.replace("weight: 10", "weight: 1e-9"));
    double zeta =
        new Feedback(new FeedbackModel(lax, Synthesizer.synthesize(lax).controller()))
            .zeta(25, 48.8, Double.NaN);
    assertEquals(0, zeta, 0.002);
  }

  @Property(seed = "54", tries = 50)
  void noReadingEnablesAForbiddenAction(
      @ForAll @DoubleRange(min = -200, max = 300) double reading, @ForAll double live) {
    double zeta = feedback.zeta(7, reading, live);
    assertTrue(Double.isFinite(zeta));
    assertEquals(0, runs(7, 2, zeta));
  }
}
