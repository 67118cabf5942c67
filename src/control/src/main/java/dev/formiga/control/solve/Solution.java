package dev.formiga.control.solve;

import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.law.Tilt;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What every solver returns. A solver that has not converged throws instead.
 *
 * @param cost the divergence in nats; for each step if the horizon is infinite
 * @param tilt how feedback bends the law, if it takes any
 * @param figures what else the method found, by JSON name: finite numbers, or lists of them
 * @param notes sentences that the user should read
 */
public record Solution(
    Law law, double cost, @Nullable Tilt tilt, Map<String, Object> figures, List<String> notes) {
  /** A law and its cost. */
  public Solution(Law law, double cost) {
    this(law, cost, null, Map.of(), List.of());
  }

  /** A copy with one more figure. */
  public Solution with(String name, Object figure) {
    Map<String, Object> more = new LinkedHashMap<>(figures);
    more.put(name, figure);
    return new Solution(law, cost, tilt, Collections.unmodifiableMap(more), notes);
  }
}
