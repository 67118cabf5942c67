package dev.formiga.fleet.model;

import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.source.ControllerCache;
import dev.formiga.fleet.source.ControllerMatch;
import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.runtime.Controller;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Gives each controller that a live broadcaster runs the model that it was designed from, and the
 * payload source of that model. Threads may share one.
 */
public final class ControllerModels {

  private final @Nullable Scenario given;
  private final PayloadSourceFactory.Options options;

  private final ControllerCache<PayloadSourceFactory> factories = new ControllerCache<>();

  /**
   * Builds nothing yet.
   *
   * @param given the scenario for controllers that do not say what they were designed from
   */
  public ControllerModels(@Nullable Scenario given, PayloadSourceFactory.Options options) {
    this.given = given;
    this.options = options;
  }

  /**
   * The payload source of one run. Only the first call for a controller may take long.
   *
   * @throws InputException if the controller cannot run with these options or that scenario
   */
  public PayloadSource payloadSource(Controller controller) {
    return prepare(controller).create(controller, ThreadLocalRandom.current().nextLong());
  }

  /** The controller's model, or null if a broadcaster needs none for it. */
  public @Nullable Scenario model(Controller controller) {
    return prepare(controller).scenario;
  }

  /**
   * Runs any filter on made-up readings for up to half a second, so that the first live steps are
   * on time.
   */
  public void warmUp(Controller controller) {
    prepare(controller).warmUp(controller);
  }

  private PayloadSourceFactory prepare(Controller controller) {
    return factories.get(controller, each -> new PayloadSourceFactory(modelOf(each), options));
  }

  private @Nullable Scenario modelOf(Controller controller) {
    Optional<Scenario> stored = StoredModel.read(controller);
    if (stored.isPresent()) return stored.get();
    boolean needsModel = controller.swarm().shared() || controller.takesFeedback();
    if (controller.origin() != null && !needsModel) return null;
    if (given == null) {
      if (!needsModel) return null;
      throw new InputException(
          "the controller",
          "it does not carry its model, and the broadcaster was given no scenario",
          "Synthesize it again, or give the scenario that it was designed from");
    }
    ControllerMatch.requireDesignedFrom(controller, given);
    if (needsModel && controller.origin() == null) {
      LoggerFactory.getLogger(ControllerModels.class)
          .warn(
              "The controller does not say what it was designed from, so the scenario is taken for its model. Only a controller that this version designed from a scenario file can be checked.");
    }
    return given;
  }
}
