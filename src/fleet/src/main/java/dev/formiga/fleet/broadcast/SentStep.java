package dev.formiga.fleet.broadcast;

import dev.formiga.fleet.payload.Belief;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import org.jspecify.annotations.Nullable;

/**
 * A frame that a broadcaster has sent, and what it knew then.
 *
 * @param micros when the frame was due, in microseconds since 1970
 * @param phase where the run stood, once the frame was filled
 * @param frame a copy of the frame
 * @param reading the newest fresh value under each key that has come since the frame before
 * @param belief the belief at this step, or null if there is none or the step did not update it
 * @param reference what a tracking fleet's reading should have been, or NaN
 */
public record SentStep(
    long micros,
    RunPhase phase,
    Controller controller,
    Frame frame,
    Reading reading,
    @Nullable Belief belief,
    double reference) {
  /** The tilt ζ that the frame carried, or NaN if it carried none. */
  public double feedback() {
    return frame.kind() == Frame.Kind.TILT ? frame.zeta() : Double.NaN;
  }
}
