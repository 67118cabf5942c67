package dev.formiga.cli.design;

import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import dev.formiga.runtime.law.ExponentialLaw;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A law at one step, and perhaps one state, as named tables. */
final class LawView {
  private LawView() {}

  static Map<String, Object> at(Law law, int step, @Nullable String state) {
    Map<String, Object> view = new LinkedHashMap<>();
    List<String> actions = law.actions().variables();
    if (law instanceof GaussianLaw gaussian) {
      view.put(
          "gain",
          table(actions, i -> table(gaussian.features().texts(), k -> gaussian.gain(step, i, k))));
      view.put("offset", table(actions, i -> gaussian.offset(step, i)));
      view.put(
          "covariance", table(actions, i -> table(actions, k -> gaussian.covariance(step, i, k))));
    }
    if (law instanceof ExponentialLaw exponential)
      view.put("theta", table(exponential.features().texts(), k -> exponential.theta(step, k)));
    if (state == null) return view;
    double[] point = point(law.states(), state);
    double[] values = new double[Math.max(actions.size(), law.actions().size())];
    if (law instanceof GaussianLaw gaussian && gaussian.sampler().mean(step, point, values)) {
      view.put("mean", table(actions, i -> values[i]));
    } else if (law instanceof FiniteLaw finite
        && finite.sampler().probabilities(step, point, values)) {
      view.put(
          "probabilities",
          table(
              IntStream.range(0, values.length).mapToObj(law.actions()::name).toList(),
              u -> Math.rint(values[u] * 1e9) / 1e9));
    } else {
      view.put(
          "no action",
          Map.of(state, "the law allows none here, so an agent takes the safe action"));
    }
    return view;
  }

  private static Map<String, Object> table(List<String> names, IntFunction<Object> value) {
    Map<String, Object> table = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) table.put(names.get(i), value.apply(i));
    return table;
  }

  private static double[] point(Space states, String text) {
    if (states.indexOf(text) >= 0) return states.point(states.indexOf(text));
    if (states instanceof NamedSpace named)
      throw new InputException(
          "--state", "unknown state " + Names.quote(text), Names.suggest(text, named.names()));
    double[] point = new double[states.dimension()];
    Arrays.fill(point, Double.NaN);
    String[] parts = text.strip().split("[,\\s]+", -1);
    for (int i = 0; i < parts.length && parts.length == point.length; i++) {
      int equals = parts[i].indexOf('=');
      int variable = equals < 0 ? i : states.variables().indexOf(parts[i].substring(0, equals));
      if (variable >= 0) point[variable] = Numbers.parse(parts[i].substring(equals + 1));
    }
    if (states.contains(point)) return point;
    throw new InputException(
        "--state",
        Names.quote(text) + " is not one of the states",
        "Give name=value for each of "
            + Names.list(states.variables())
            + ", within "
            + Descriptions.of(states));
  }
}
