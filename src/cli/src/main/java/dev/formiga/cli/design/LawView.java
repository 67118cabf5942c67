package dev.formiga.cli.design;

import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Presents a law at one step, and optionally at one state, as named tables. */
final class LawView implements Law.Visitor<Map<String, Object>, RuntimeException> {
  private final int step;
  private final String state;

  private LawView(int step, String state) {
    this.step = step;
    this.state = state;
  }

  static Map<String, Object> at(Law law, int step, @Nullable String state) {
    Map<String, Object> view = new LinkedHashMap<>();
    for (Law.Parameter parameter : law.parameters()) {
      List<List<String>> axes = parameter.axes();
      Law.Entries entries = parameter.entries();
      view.put(
          parameter.name(),
          table(
              axes.get(0),
              i ->
                  axes.size() == 1
                      ? entries.at(step, i, 0)
                      : table(axes.get(1), k -> entries.at(step, i, k))));
    }
    law.path()
        .ifPresent(
            path -> {
              List<String> names = law.states().variables();
              view.put("path", table(names, v -> path.state(step, v)));
              view.put("max_deviation", table(names, v -> (float) path.maxDeviation(step, v)));
            });
    if (state != null) view.putAll(law.accept(new LawView(step, state)));
    return view;
  }

  @Override
  public Map<String, Object> finite(FiniteLaw law) {
    double[] values = new double[law.actions().size()];
    if (!law.sampler().probabilities(step, point(law.states(), state), values)) return noAction();
    List<String> names = IntStream.range(0, values.length).mapToObj(law.actions()::name).toList();
    return Map.of("probabilities", table(names, u -> Math.rint(values[u] * 1e9) / 1e9));
  }

  @Override
  public Map<String, Object> gaussian(GaussianLaw law) {
    double[] mean = new double[law.actions().dimension()];
    if (!law.sampler().mean(step, point(law.states(), state), mean)) return noAction();
    return Map.of("mean", table(law.actions().variables(), i -> mean[i]));
  }

  private Map<String, Object> noAction() {
    return Map.of(
        "no action", Map.of(state, "the law allows none here, so an agent takes the safe action"));
  }

  private static Map<String, Object> table(List<String> names, IntFunction<Object> value) {
    Map<String, Object> table = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) table.put(names.get(i), value.apply(i));
    return table;
  }

  /** Reads a state as an agent would, from its name or from a value for each variable. */
  private static double[] point(Space states, String text) {
    if (states.indexOf(text) >= 0) return states.point(states.indexOf(text));
    if (states instanceof NamedSpace named)
      throw new InputException(
          "--state", "unknown state " + Names.quote(text), Names.suggest(text, named.names()));
    Map<String, Object> values = new HashMap<>();
    String[] parts = text.strip().split("[,\\s]+", -1);
    for (int i = 0; i < parts.length && parts.length == states.dimension(); i++) {
      int equals = parts[i].indexOf('=');
      String variable = equals < 0 ? states.variables().get(i) : parts[i].substring(0, equals);
      String value = parts[i].substring(equals + 1);
      double number = Numbers.parse(value);
      values.put(variable, Double.isNaN(number) ? value : (Object) number);
    }
    double[] point = new double[states.dimension()];
    boolean given = new Reading(values, 0).locate(states, point) || point.length == 0;
    if (given && states.contains(point)) return point;
    throw new InputException(
        "--state",
        Names.quote(text) + " is not one of the states",
        "Give name=value for each of "
            + Names.list(states.variables())
            + ", within "
            + Descriptions.of(states));
  }
}
