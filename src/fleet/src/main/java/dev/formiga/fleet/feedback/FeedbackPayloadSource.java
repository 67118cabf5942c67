package dev.formiga.fleet.feedback;

import dev.formiga.control.feedback.Feedback;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.payload.Belief;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hears {@code {"output": 17.2}} from a fleet's meter, and puts {@link Feedback}'s ζ in each frame.
 */
public final class FeedbackPayloadSource implements PayloadSource {
  /** The key of the mean output in a reading. */
  public static final String OUTPUT = "output";

  private final Feedback feedback;
  private final MeterCheck meter;
  private double output = Double.NaN;
  private long time;
  private boolean unused;
  private double live = Double.NaN;

  /** What the latest reading should have been. */
  private double target = Double.NaN;

  /** For a scenario and controller to which {@link Feedback#applies}. */
  public FeedbackPayloadSource(Scenario scenario, Controller controller) {
    feedback = new Feedback(scenario, controller);
    meter = new MeterCheck(feedback, controller);
  }

  @Override
  public boolean read(Reading reading) {
    double value = reading.number(OUTPUT);
    if (!feedback.admits(value)) return false;
    meter.read(reading);
    output = value;
    time = reading.time();
    unused = true;
    return true;
  }

  @Override
  public void reference(double value) {
    live = value;
  }

  @Override
  public boolean putPayload(long step, long staleBefore, Frame frame) {
    if (meter.isFrozenAtNextStep()) return false;
    if (time < staleBefore) output = Double.NaN;
    boolean between = !unused && !Double.isNaN(output);
    frame.putTilt(between ? feedback.coast(step, live) : feedback.zeta(step, output, live));
    if (!Double.isNaN(output)) meter.steered();
    unused = false;
    target = Double.isNaN(live) ? feedback.reference(step) : live;
    return true;
  }

  @Override
  public @Nullable String problem() {
    return meter.problem();
  }

  @Override
  public @Nullable Belief belief() {
    return Double.isNaN(output)
        ? null
        : new Belief(List.of(new Belief.Estimate(OUTPUT, output, output, 0, target)));
  }
}
