package dev.formiga.control.solve;

import dev.formiga.control.model.population.PlannedSeries;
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
 * @param cost the cost in nats, which is that of one step if the horizon is infinite
 * @param tilt how feedback bends the law, if it takes any
 * @param figures what else the method found, by JSON name: finite numbers, lists of them, or maps
 *     of those
 * @param notes sentences that the user should read
 * @param planned what a design for an objective expects at each step
 * @param prices its prices by move and term, from which the design of a similar problem can start
 */
public record Solution(
    Law law,
    double cost,
    @Nullable Tilt tilt,
    Map<String, Object> figures,
    List<String> notes,
    PlannedSeries planned,
    List<double[][]> prices) {
  /** The name of the figure for the long-run cost of each step after a horizon that is held. */
  public static final String HELD_COST = "held_cost";

  /** A solution with no prices. */
  public Solution(
      Law law,
      double cost,
      @Nullable Tilt tilt,
      Map<String, Object> figures,
      List<String> notes,
      PlannedSeries planned) {
    this(law, cost, tilt, figures, notes, planned, List.of());
  }

  /** A solution with no planned series. */
  public Solution(
      Law law, double cost, @Nullable Tilt tilt, Map<String, Object> figures, List<String> notes) {
    this(law, cost, tilt, figures, notes, PlannedSeries.NONE);
  }

  /** A law and its cost. */
  public Solution(Law law, double cost) {
    this(law, cost, null, Map.of(), List.of());
  }

  /** A copy with one more figure. */
  public Solution with(String name, Object figure) {
    Map<String, Object> more = new LinkedHashMap<>(figures);
    more.put(name, figure);
    return new Solution(law, cost, tilt, Collections.unmodifiableMap(more), notes, planned, prices);
  }
}
