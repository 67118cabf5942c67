package dev.formiga.fleet.estimate;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.filter.FilterOptions;
import dev.formiga.control.filter.Filters;
import dev.formiga.control.filter.OutlierGate;
import dev.formiga.control.model.ReadingSampler;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.payload.ControllerMatch;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.PlainPayloadSources;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Makes the guidance of a broadcaster that sees a shared plant only through its sensors. */
public final class Estimation {
  private static final long WARM_UP_NANOS = 500_000_000;
  private static final int WARM_UP_STEPS = 2000;

  private final Scenario scenario;
  private final Use use;
  private final Filters filters;
  private String preparedFor = "";
  private Optional<BeliefLaw> beliefLaw = Optional.empty();

  /** What the fleet acts on. */
  public enum Use {
    /** The filter's mean, or the likeliest state of a finite plant. */
    FILTER,
    /**
     * The whole belief: frames carry the law that is best on average over it. That needs the costs
     * behind the controller, so for one that this scenario does not give they carry its law at the
     * estimate.
     */
    BELIEF,
    /**
     * Readings at their word, and the model's prediction of the variables that none reads directly.
     */
    RAW
  }

  /**
   * Builds the model, which threads may share. Whatever the options' gate, it is {@link
   * OutlierGate#LIVE}.
   */
  public Estimation(Scenario scenario, Use use, FilterOptions options) {
    this.scenario = scenario;
    this.use = use;
    this.filters = new Filters(scenario, options.withGate(OutlierGate.LIVE));
  }

  /** The guidance of one run. Only the first call for a controller may take time. */
  public PayloadSource guidance(Controller controller, long seed) {
    if (!controller.swarm().shared()) {
      throw scenario.unsupported(
          "sensor",
          "filtering in the loop for agents that are each their own plant",
          "Use coupling: shared, or let each agent estimate its own state");
    }
    ControllerMatch.require(controller, scenario);
    if (use == Use.BELIEF && controller.actions().size() == 0) {
      throw scenario.unsupported(
          "plant",
          "sending the law of a linear plant",
          "Send the state: its mean is all that the law needs");
    }
    Tracker tracker =
        new Tracker(scenario, () -> filters.start(seed), controller.schedule(), use == Use.RAW);
    if (use != Use.BELIEF) return new FilteredPayloadSource(tracker, controller, null);
    return PlainPayloadSources.sendingLaw(
        new FilteredPayloadSource(tracker, controller, beliefLaw(controller).orElse(null)),
        controller);
  }

  private synchronized Optional<BeliefLaw> beliefLaw(Controller controller) {
    if (!preparedFor.equals(controller.digest())) {
      beliefLaw = BeliefLaw.of(scenario, controller);
      preparedFor = controller.digest();
      if (beliefLaw.isEmpty()) {
        LoggerFactory.getLogger(Estimation.class)
            .warn(
                "Sending the law at the estimate, not one for the whole belief: the controller has features or an objective, or is not this scenario's.");
      }
    }
    return beliefLaw;
  }

  /**
   * Rehearses on made-up readings for up to half a second, so that the first real steps are on
   * time.
   */
  public void warmUp(Controller controller) {
    PayloadSource guidance = guidance(controller, 0);
    Sensors sensors = Filters.sensors(scenario);
    ReadingSampler readings = new ReadingSampler(scenario.plant(), sensors);
    Noise noise = new Noise(0, 0);
    double[] state = new double[controller.states().dimension()];
    double[] values = new double[sensors.names().size()];
    Points start = new Points(state.length, 1);
    new TruePlant(scenario).start().draw(start, noise);
    start.get(0, state);
    Frame frame = new Frame();
    long end = System.nanoTime() + WARM_UP_NANOS;
    for (int i = 0; i < WARM_UP_STEPS && System.nanoTime() - end < 0; i++) {
      readings.draw(0, state, values, noise);
      guidance.read(new Reading(sensors.message(values), i));
      guidance.putPayload(
          controller.schedule().lawStep(i) < 0 ? i % controller.schedule().steps() : i, i, frame);
    }
  }
}
