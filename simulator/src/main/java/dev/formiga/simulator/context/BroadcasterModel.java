package dev.formiga.simulator.context;

import dev.formiga.control.model.Sensors;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.runtime.Controller;
import java.util.Collections;
import java.util.List;

/**
 * What a simulated broadcaster believes: the model that its controller was designed from, as a real
 * one does, whatever the world is like.
 *
 * @param notes what the user should know about where that model came from
 */
public record BroadcasterModel(Scenario scenario, List<String> notes) {
  private static final String OTHER = "The controller was designed from another scenario.";

  /** The model for a controller in a scenario as it was written, before its truth is applied. */
  static BroadcasterModel of(Controller controller, Scenario written) {
    boolean shared = written.swarm().shared();
    if (controller.origin() == null) {
      boolean used = shared ? written.sensors().isPresent() : controller.tilt() != null;
      String note =
          "The controller does not say what it was designed from, so this scenario was taken for its model.";
      return new BroadcasterModel(written, used ? List.of(note) : List.of());
    }
    if (StoredModel.matches(controller, written)) return new BroadcasterModel(written, List.of());
    Scenario designed =
        controller.swarm().shared() == shared ? StoredModel.read(controller).orElse(null) : null;
    if (designed == null) return new BroadcasterModel(written, List.of(OTHER));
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
    return new BroadcasterModel(designed, List.of(note));
  }

  private static void requireCommonReading(Sensors assumed, Sensors real, Scenario written) {
    if (!Collections.disjoint(assumed.names(), real.names())) return;
    throw written.unsupported(
        "sensor",
        "a sensor that the controller was not designed to read",
        "Name the readings " + String.join(", ", assumed.names()) + ", or synthesize again");
  }
}
