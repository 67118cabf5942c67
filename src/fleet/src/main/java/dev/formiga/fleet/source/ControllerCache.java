package dev.formiga.fleet.source;

import dev.formiga.runtime.Controller;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** Keeps what was built for the controllers that were used last. Threads may share one. */
public final class ControllerCache<T> {
  /** This is enough for the controller in use, the one before it, and a release on its way. */
  private static final int KEPT = 3;

  /** The values by their controller's digest, with the most recently used one last. */
  private final Map<String, T> values = new LinkedHashMap<>(2 * KEPT, 1, true);

  /** No lock is held while a value is built, so that the controller in use never waits for it. */
  public T get(Controller controller, Function<Controller, T> build) {
    synchronized (values) {
      T known = values.get(controller.digest());
      if (known != null) return known;
    }
    T built = build.apply(controller);
    synchronized (values) {
      values.put(controller.digest(), built);
      if (values.size() > KEPT) values.remove(values.keySet().iterator().next());
    }
    return built;
  }
}
