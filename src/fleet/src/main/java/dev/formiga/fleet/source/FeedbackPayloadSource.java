package dev.formiga.fleet.source;

import dev.formiga.control.feedback.Concern;
import dev.formiga.control.feedback.Feedback;
import dev.formiga.control.feedback.FeedbackModel;
import dev.formiga.fleet.payload.Belief;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a fleet's meter, which gives {@code output} in the reference's units or the fleet's total
 * under the output's name, and puts {@link Feedback}'s ζ in each frame.
 */
final class FeedbackPayloadSource implements PayloadSource {

  private final Feedback feedback;
  private MeterCheck meter;
  private final long agents;

  /** The step of the run at which the plan begins. Feedback counts its steps from there. */
  private final long first;

  private double output = Double.NaN;
  private long time;
  private boolean hasNewReading;
  private double liveReference = Double.NaN;

  /** What the latest reading should have been. */
  private double target = Double.NaN;

  /** What the run's last controller wanted of this one's first reading, or NaN. */
  private double inheritedTarget = Double.NaN;

  private long lastStep;

  FeedbackPayloadSource(FeedbackModel model, Controller controller) {
    feedback = new Feedback(model);
    agents = controller.swarm().agents();
    first = controller.schedule().first();
    meter = new MeterCheck(feedback, controller);
  }

  @Override
  public boolean read(Reading reading) {
    double total = feedback.outputName().map(reading::number).orElse(Double.NaN);
    boolean named =
        !Double.isNaN(total) && !feedback.outputName().orElseThrow().equals(Reading.OUTPUT);
    double value = named ? total / agents : reading.number(Reading.OUTPUT) / feedback.scale();
    if (!feedback.admits(value)) return false;
    meter.read(new Reading(Map.of(Reading.OUTPUT, value), reading.time()));
    output = value;
    time = reading.time();
    hasNewReading = true;
    return true;
  }

  @Override
  public void reference(double value) {
    liveReference = value / feedback.scale();
  }

  @Override
  public void continueFrom(PayloadSource previous) {
    if (!(previous instanceof FeedbackPayloadSource other)
        || !feedback.continueFrom(other.feedback)) return;
    meter = other.meter;
    meter.follow(feedback);
    hasNewReading = other.hasNewReading;
    inheritedTarget = other.feedback.reference(other.lastStep + 1);
  }

  @Override
  public double lastReference() {
    return target * feedback.scale();
  }

  @Override
  public boolean putPayload(long runStep, long staleBefore, Frame frame) {
    long step = runStep - first;
    if (step < 0) return false;
    double wanted = Double.isNaN(inheritedTarget) ? feedback.reference(step) : inheritedTarget;
    target = Double.isNaN(liveReference) ? wanted : liveReference;
    inheritedTarget = Double.NaN;
    lastStep = step;
    if (meter.isFrozenAtNextStep()) return false;
    if (time < staleBefore) output = Double.NaN;
    boolean between = !hasNewReading && !Double.isNaN(output);
    frame.putTilt(
        between ? feedback.coast(step, liveReference) : feedback.zeta(step, output, liveReference));
    if (!Double.isNaN(output)) meter.steered();
    hasNewReading = false;

    return true;
  }

  @Override
  public @Nullable String problem() {
    return meter.problem();
  }

  @Override
  public @Nullable Belief belief() {
    double shown = output * feedback.scale();
    Concern concern = feedback.concern().orElse(null);
    if (Double.isNaN(output)) return concern == null ? null : new Belief(List.of(), concern);
    return new Belief(
        List.of(new Belief.VariableEstimate(Reading.OUTPUT, shown, 0, target * feedback.scale())),
        concern);
  }
}
