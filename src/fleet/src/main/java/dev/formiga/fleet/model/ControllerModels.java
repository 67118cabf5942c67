package dev.formiga.fleet.model;

import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.source.ControllerMatch;
import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.runtime.Controller;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Gives each controller that a live broadcaster runs the model that it was designed from, and the
 * payload source of that model. Threads may share one.
 */
public final class ControllerModels {
  /**
   * This many models are enough for the controller in use, the one before it, and a release that is
   * on its way.
   */
  private static final int KEPT = 3;

  private final @Nullable Scenario given;
  private final PayloadSourceFactory.Options options;

  /** The factories by their controller's digest, with the most recently used one last. */
  private final Map<String, PayloadSourceFactory> prepared = new LinkedHashMap<>(2 * KEPT, 1, true);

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

  /** No lock is held while a model is built, so that the controller in use never waits for it. */
  private PayloadSourceFactory prepare(Controller controller) {
    synchronized (prepared) {
      PayloadSourceFactory known = prepared.get(controller.digest());
      if (known != null) return known;
    }
    Optional<Scenario> stored = StoredModel.read(controller);
    Scenario model = stored.isPresent() ? stored.get() : fallback(controller);
    PayloadSourceFactory built = new PayloadSourceFactory(model, options);
    synchronized (prepared) {
      prepared.put(controller.digest(), built);
      if (prepared.size() > KEPT) prepared.remove(prepared.keySet().iterator().next());
    }
    return built;
  }

  private @Nullable Scenario fallback(Controller controller) {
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
