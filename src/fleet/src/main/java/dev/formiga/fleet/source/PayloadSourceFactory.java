package dev.formiga.fleet.source;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.feedback.Feedback;
import dev.formiga.control.feedback.FeedbackModel;
import dev.formiga.control.filter.FilterOptions;
import dev.formiga.control.filter.Filters;
import dev.formiga.control.filter.OutlierGate;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.sampling.ReadingSampler;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Makes the payload sources that one model calls for, live and in simulation. {@link
 * dev.formiga.fleet.model.ControllerModels} finds the model of each controller. Threads may share
 * one.
 */
public final class PayloadSourceFactory {
  private static final long WARM_UP_NANOS = 500_000_000;
  private static final int WARM_UP_STEPS = 2000;

  /** The model of the controllers, or null if their frames only count the steps. */
  public final @Nullable Scenario scenario;

  private final Options options;
  private final Map<Controller, FeedbackModel> feedbackModels = new WeakHashMap<>();

  /** This is null unless a shared plant is seen through its sensors. */
  private final @Nullable Filters filters;

  private final @Nullable SensorGuards guards;
  private String preparedFor = "";
  private Optional<BeliefLaw> beliefLaw = Optional.empty();

  /** How a shared plant's readings are used, where the scenario has a {@code sensor}. */
  public enum SensorUse {
    /**
     * They are filtered, and the fleet acts on the mean, or on a finite plant's likeliest state.
     */
    FILTER,
    /** They are taken as exact, and the model predicts the variables that no sensor reads. */
    RAW,
    /** They give the state itself, as if there were no {@code sensor}. */
    STATE
  }

  /**
   * The choices that a scenario leaves open.
   *
   * @param sendLaw whether frames carry a shared plant's law in place of its state. With a filter,
   *     it is the law that is best on average over the whole belief, where the scenario gives the
   *     controller's costs, and otherwise the law at the estimate
   * @param feedback whether a fleet that tracks a signal is corrected from its mean output
   * @param particles the number that the filter has, or 0 for an exact filter where there is one
   */
  public record Options(SensorUse sensorUse, boolean sendLaw, boolean feedback, int particles) {
    /** Filtering and feedback where they apply, and the state in each frame. */
    public static final Options DEFAULT = new Options(SensorUse.FILTER, false, true, 0);
  }

  /**
   * Builds the filter's model, if there is one.
   *
   * @param scenario the model of the controllers, or null if their frames only count the steps
   */
  public PayloadSourceFactory(@Nullable Scenario scenario, Options options) {
    this.scenario = scenario;
    this.options = options;
    FilterOptions filter =
        FilterOptions.DEFAULT.withParticles(options.particles()).withGate(OutlierGate.LIVE);
    if (scenario == null || !scenario.swarm().shared()) {
      filters = null;
      guards = null;
    } else {
      Sensors sensors =
          options.sensorUse() == SensorUse.STATE ? null : scenario.sensors().orElse(null);
      filters = sensors == null ? null : new Filters(scenario, filter);
      guards = new SensorGuards(scenario, sensors);
    }
  }

  /**
   * A source that needs no model. It sends a shared plant's state as read, and only the step to
   * independent agents.
   */
  public static PayloadSource withoutModel(Controller controller) {
    return controller.swarm().shared()
        ? new StatePayloadSource(controller.states())
        : new ClockPayloadSource();
  }

  /**
   * The source for one run. Only the first call for a controller may take long.
   *
   * @param seed the seed of a particle filter
   * @throws InputException if the controller does not suit the scenario or the options
   */
  public PayloadSource create(Controller controller, long seed) {
    if (options.sendLaw()) requireLaw(controller);
    if (scenario == null) return withoutModel(controller);
    if (options.feedback()
        && !controller.swarm().shared()
        && Feedback.applies(scenario, controller))
      return new FeedbackPayloadSource(feedbackModel(scenario, controller), controller);
    PayloadSource source =
        filters == null ? withoutModel(controller) : filtered(scenario, filters, controller, seed);
    if (guards != null) source = guards.around(source, controller);
    return options.sendLaw() ? new LawPayloadSource(source, controller) : source;
  }

  /**
   * The model is kept while its controller is in use, since a simulation starts many runs on it.
   */
  private synchronized FeedbackModel feedbackModel(Scenario model, Controller controller) {
    return feedbackModels.computeIfAbsent(
        controller, unused -> new FeedbackModel(model, controller.beginningAt(0)));
  }

  /**
   * Runs any filter on made-up readings for up to half a second, so that the JVM has compiled it
   * and the first live steps are on time.
   */
  public void warmUp(Controller controller) {
    if (scenario == null || filters == null) return;
    PayloadSource source = filtered(scenario, filters, controller, 0);
    if (options.sendLaw()) source = new LawPayloadSource(source, controller);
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
      source.read(new Reading(sensors.message(values), i));
      source.putPayload(
          controller.schedule().lawStep(i) < 0 ? i % controller.schedule().steps() : i, i, frame);
    }
  }

  private PayloadSource filtered(
      Scenario scenario, Filters filters, Controller controller, long seed) {
    if (!controller.swarm().shared()) {
      throw scenario.unsupported(
          "sensor",
          "filtering in the loop for agents that are each their own plant",
          "Use coupling: shared, or let each agent estimate its own state");
    }
    ControllerMatch.require(controller, scenario);
    if (options.sendLaw() && controller.actions().size() == 0) {
      throw scenario.unsupported(
          "plant",
          "sending the law of a plant whose actions are not on a grid",
          "Send the state: its mean is all that the law needs");
    }
    boolean raw = options.sensorUse() == SensorUse.RAW;
    Tracker tracker = new Tracker(scenario, () -> filters.start(seed), controller.schedule(), raw);
    BeliefLaw law = options.sendLaw() && !raw ? beliefLaw(scenario, controller).orElse(null) : null;
    return new FilteredPayloadSource(tracker, controller, law);
  }

  private synchronized Optional<BeliefLaw> beliefLaw(Scenario scenario, Controller controller) {
    if (!preparedFor.equals(controller.digest())) {
      beliefLaw = BeliefLaw.of(scenario, controller);
      preparedFor = controller.digest();
      if (beliefLaw.isEmpty()) {
        LoggerFactory.getLogger(PayloadSourceFactory.class)
            .warn(
                "Sending the law at the estimate, not one for the whole belief: the controller has features or an objective, or is not this scenario's.");
      }
    }
    return beliefLaw;
  }

  private static void requireLaw(Controller controller) {
    if (!controller.swarm().shared()) {
      throw new InputException(
          "`sending the law`",
          "independent agents each need the law at their own state",
          "Leave it out, or use coupling: shared");
    }
    if (controller.law().finite().isEmpty() || controller.actions().size() > Frame.MAX_VALUES + 1) {
      throw new InputException(
          "`sending the law`",
          "a frame holds the chances of at most " + (Frame.MAX_VALUES + 1) + " listed actions",
          "Leave it out");
    }
  }
}
