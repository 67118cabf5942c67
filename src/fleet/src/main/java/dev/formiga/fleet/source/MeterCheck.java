package dev.formiga.fleet.source;

import dev.formiga.control.feedback.Feedback;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import org.jspecify.annotations.Nullable;

/** Notices a meter that repeats its reading while feedback is moving the fleet's output. */
final class MeterCheck {
  /**
   * The share of the expected movement that is kept each step, so that small errors never add up.
   */
  private static final double DECAY = 0.9;

  /** The share of the output's range that a meter's step is taken to be, until readings show it. */
  private static final double ASSUMED_RESOLUTION = 1.0 / 16;

  /** A movement below this share of that range is too small to judge by. */
  private static final double MIN_MOVEMENT = 0.02;

  /** When so many agents are expected to switch, the probability that none does is below 10⁻⁶. */
  private static final double SWITCHES = 14;

  /**
   * A fleet that makes less than this share of an expected change is at the limit of its output.
   */
  private static final double FALLING_SHORT = 0.25;

  private final RepeatedReading meter = new RepeatedReading(Reading.OUTPUT);
  private Feedback feedback;
  private final long agents;
  private final boolean movesWhenSafe;

  /** The error of the model in a step, as it was learned before the reading began to repeat. */
  private double drift;

  /** The change of output that feedback expected of the last step. */
  private double expected;

  /** The sign of a change that the fleet was already failing to make as the reading moved, or 0. */
  private double saturatedDirection;

  /** What {@link Feedback#heldBack} was when the reading last moved. */
  private double heldBack;

  private double movement;
  private boolean repeating;

  MeterCheck(Feedback feedback, Controller controller) {
    this.feedback = feedback;
    agents = controller.swarm().agents();
    movesWhenSafe =
        controller.classes().stream()
            .anyMatch(each -> each.safeAction() instanceof SafeAction.Nominal);
  }

  /** Goes on judging the same meter under the feedback of the run's next controller. */
  void follow(Feedback next) {
    feedback = next;
  }

  void read(Reading reading) {
    meter.read(reading);
  }

  /** Begins a step, and returns whether the meter is frozen. */
  boolean isFrozenAtNextStep() {
    RepeatedReading.Arrival arrival = meter.nextStep();
    if (arrival == RepeatedReading.Arrival.NEW_VALUE) {
      repeating = false;
      boolean fellShort =
          Math.abs(expected) > MIN_MOVEMENT * feedback.range()
              && meter.arrivedBy(1, FALLING_SHORT * Math.abs(expected));
      saturatedDirection = fellShort ? Math.signum(expected) : 0;
      heldBack = feedback.heldBack();
    }
    if (arrival != RepeatedReading.Arrival.SAME_VALUE) return meter.isFrozen();
    if (!repeating) {
      repeating = true;
      movement = 0;
      drift = feedback.drift();
    }
    double range = feedback.range();
    double resolution = meter.resolution(ASSUMED_RESOLUTION * range);
    if (!meter.isFrozen()) {
      double least = Math.max(MIN_MOVEMENT, SWITCHES / (double) agents) * range;
      meter.onRepeat(Math.abs(movement) > 2 * resolution + least);
    } else if (mayRest(resolution) && meter.tryAgain()) {
      repeating = false;
    }
    return meter.isFrozen();
  }

  /** Whether the fleet may be at rest because no agent was listening, and would then stay so. */
  private boolean mayRest(double resolution) {
    return !meter.hasMoved() || !(movesWhenSafe || meter.isNoisy(resolution));
  }

  /**
   * Adds the step that feedback has just chosen. A fleet may rest at the limit of its output, and
   * under a tilt that had already stopped growing while the meter still moved.
   */
  void steered() {
    expected = feedback.predicted() + (repeating ? drift : feedback.drift());
    if (!repeating) return;
    boolean mayRest =
        feedback.isSaturated()
            || expected * saturatedDirection > 0
            || heldBack * feedback.heldBack() > 0;
    movement = DECAY * movement + (mayRest ? 0 : expected);
  }

  @Nullable String problem() {
    return meter.isFrozen() ? meter.problem() : null;
  }
}
