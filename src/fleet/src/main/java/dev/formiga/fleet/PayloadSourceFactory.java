package dev.formiga.fleet;

import dev.formiga.control.feedback.Feedback;
import dev.formiga.control.filter.FilterOptions;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.estimate.Estimation;
import dev.formiga.fleet.estimate.SensorGuards;
import dev.formiga.fleet.feedback.FeedbackPayloadSource;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.PlainPayloadSources;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import org.jspecify.annotations.Nullable;

/**
 * Makes the guidance that one model calls for, live and in simulation. {@link ControllerModels}
 * finds the model of each controller. Threads may share one.
 */
public final class PayloadSourceFactory {
  private final @Nullable Scenario scenario;
  private final Options options;
  private final @Nullable Estimation estimation;
  private final @Nullable SensorGuards guards;

  /** What a shared plant's readings are taken for, where the scenario has a {@code sensor}. */
  public enum Sight {
    /** The sensors' readings, to be filtered. */
    FILTER,
    /** The sensors' readings, at their word. */
    RAW,
    /** The state itself, as if there were no {@code sensor}. */
    STATE
  }

  /**
   * The choices that a scenario leaves open.
   *
   * @param sendLaw whether frames carry a shared plant's law in place of its state
   * @param feedback whether a fleet that tracks a signal is corrected from its mean output
   * @param particles the filter's, or 0 for an exact filter where there is one
   */
  public record Options(Sight sight, boolean sendLaw, boolean feedback, int particles) {
    /** Filtering and feedback where they apply, and the state in each frame. */
    public static final Options DEFAULT = new Options(Sight.FILTER, false, true, 0);
  }

  /**
   * Builds the filter's model, if there is one.
   *
   * @param scenario the model of the controllers, or null if their frames only count the steps
   */
  public PayloadSourceFactory(@Nullable Scenario scenario, Options options) {
    this.scenario = scenario;
    this.options = options;
    FilterOptions filter = FilterOptions.DEFAULT.withParticles(options.particles());
    Estimation.Use filtered = options.sendLaw() ? Estimation.Use.BELIEF : Estimation.Use.FILTER;
    estimation =
        scenario != null
                && scenario.sensors().isPresent()
                && scenario.swarm().shared()
                && options.sight() != Sight.STATE
            ? new Estimation(
                scenario, options.sight() == Sight.RAW ? Estimation.Use.RAW : filtered, filter)
            : null;
    guards =
        scenario != null && scenario.swarm().shared()
            ? new SensorGuards(
                scenario, estimation == null ? null : scenario.sensors().orElseThrow())
            : null;
  }

  /**
   * The guidance of one run. The seed serves a particle filter.
   *
   * @throws InputException if the controller does not suit the scenario or the options
   */
  public PayloadSource create(Controller controller, long seed) {
    if (options.sendLaw()) requireLaw(controller);
    if (scenario == null) return PlainPayloadSources.of(controller);
    if (options.feedback()
        && !controller.swarm().shared()
        && Feedback.applies(scenario, controller))
      return new FeedbackPayloadSource(scenario, controller);
    PayloadSource guidance =
        estimation != null
            ? estimation.guidance(controller, seed)
            : PlainPayloadSources.of(controller);
    if (guards != null) guidance = guards.around(guidance, controller);
    boolean sendsState = estimation == null || options.sight() == Sight.RAW;
    return options.sendLaw() && sendsState
        ? PlainPayloadSources.sendingLaw(guidance, controller)
        : guidance;
  }

  /** Rehearses a filter for up to half a second, so that the first live steps are on time. */
  public void warmUp(Controller controller) {
    if (estimation != null) estimation.warmUp(controller);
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
