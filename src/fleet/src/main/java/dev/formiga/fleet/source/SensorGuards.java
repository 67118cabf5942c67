package dev.formiga.fleet.source;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.runtime.Controller;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Guards the runs of one shared plant against frozen sensors. Threads may share one. */
final class SensorGuards {
  private final boolean[] discrete;
  private final List<Measurement> measurements;
  private final @Nullable Dynamics dynamics;

  /**
   * Builds the model.
   *
   * @param sensors what the readings are of, or null if they give the state itself
   */
  SensorGuards(Scenario scenario, @Nullable Sensors sensors) {
    discrete = new TruePlant(scenario).discreteVariables();
    measurements = Measurement.of(scenario.plant().states(), discrete, sensors);
    dynamics = measurements.isEmpty() ? null : new TruePlant(scenario).dynamics();
  }

  /** Guards the payload source of one run, whose belief must be about the plant's state. */
  PayloadSource around(PayloadSource inner, Controller controller) {
    return dynamics == null
        ? inner
        : new FrozenSensorGuard(inner, controller, dynamics, discrete, measurements);
  }
}
