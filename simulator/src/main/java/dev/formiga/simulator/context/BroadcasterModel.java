package dev.formiga.simulator.context;

import dev.formiga.control.model.Sensors;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.runtime.Controller;
import java.util.Collections;
import java.util.List;

/**
 * What a simulated broadcaster reads, and the model that it believes. As with a real broadcaster,
 * that is the model that its controller was designed from, whatever the true plant is like.
 */
public final class BroadcasterModel {
  private static final String OTHER = "The controller was designed from another scenario.";

  /** The model that any filter or feedback uses. */
  public final Scenario scenario;

  /** What the user should know about where that model came from. */
  public final List<String> notes;

  public final PayloadSourceFactory payloadSources;

  /** Whether the broadcaster reads the fleet's output, and sends a correction in each frame. */
  public final boolean hasFeedback;

  /** Whether frames say more than which step it is. */
  public final boolean needsReadings;

  /** Whether a shared plant is read through its sensors, and not exactly. */
  public final boolean readsSensors;

  private final PayloadSourceFactory.Options options;

  private record BelievedModel(Scenario scenario, List<String> notes) {}

  /** Takes the scenario as it was written, and as it is with its true constants. */
  BroadcasterModel(
      Controller controller,
      Scenario written,
      Scenario truth,
      boolean isSteered,
      PayloadSourceFactory.Options options) {
    this.options = options;
    BelievedModel believed = believed(controller, written);
    scenario = believed.scenario;
    notes = believed.notes;
    payloadSources = new PayloadSourceFactory(scenario, options);
    boolean shared = truth.swarm().shared();
    hasFeedback =
        !shared && isSteered && controller.takesFeedback() && truth.simulation().feedback();
    needsReadings = shared || hasFeedback;
    readsSensors = shared && options.sensorUse() != PayloadSourceFactory.SensorUse.STATE;
  }

  /** The same broadcaster, once it has taken a plan that was designed from another model. */
  BroadcasterModel(BroadcasterModel earlier, Scenario model) {
    scenario = model;
    options = earlier.options;
    notes = earlier.notes;
    payloadSources = new PayloadSourceFactory(model, options);
    hasFeedback = earlier.hasFeedback;
    needsReadings = earlier.needsReadings;
    readsSensors = earlier.readsSensors;
  }

  private static BelievedModel believed(Controller controller, Scenario written) {
    boolean shared = written.swarm().shared();
    if (controller.origin() == null) {
      boolean used = shared ? written.sensors().isPresent() : controller.takesFeedback();
      String note =
          "The controller does not say what it was designed from, so this scenario was taken for its model.";
      return new BelievedModel(written, used ? List.of(note) : List.of());
    }
    if (StoredModel.matches(controller, written)) return new BelievedModel(written, List.of());
    Scenario designed =
        controller.swarm().shared() == shared ? StoredModel.read(controller).orElse(null) : null;
    if (designed == null) return new BelievedModel(written, List.of(OTHER));
    String note = OTHER + " Any filter or feedback used that scenario's model.";
    Sensors assumed = designed.sensors().orElse(null);
    Sensors real = written.sensors().orElse(null);
    if (shared && assumed == null && real != null) {
      designed = designed.withSensorsOf(written);
      note += " It has no sensor, so this one's was added: synthesize with it before going live.";
    } else if (shared && assumed != null && real == null) {
      note += " This scenario has no sensor, so the state was read exactly.";
    } else if (shared && assumed != null && real != null) {
      requireCommonReading(assumed, real, written);
    }
    return new BelievedModel(designed, List.of(note));
  }

  private static void requireCommonReading(Sensors assumed, Sensors real, Scenario written) {
    if (!Collections.disjoint(assumed.names(), real.names())) return;
    throw written.unsupported(
        "sensor",
        "a sensor that the controller was not designed to read",
        "Name the readings " + String.join(", ", assumed.names()) + ", or synthesize again");
  }
}
