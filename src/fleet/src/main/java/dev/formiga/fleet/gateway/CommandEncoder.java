package dev.formiga.fleet.gateway;

import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.Location;
import dev.formiga.control.wiring.WiredOutput;
import dev.formiga.control.wiring.Wiring;
import dev.formiga.runtime.space.Space;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.io.JsonStringEncoder;

/** Turns the value of one variable of an action into a device's payload. */
final class CommandEncoder {
  private static final Pattern PLACEHOLDER =
      Pattern.compile(Pattern.quote(Wiring.ID) + "|" + Pattern.quote(Wiring.VALUE));
  private static final Pattern JSON = Pattern.compile("\\s*(\\{\\s*\"|\\[|\")");

  private final WiredOutput output;
  private final int variable;
  private final VariableText text;

  /** The values that it may send, in order; none if the action is continuous. */
  private final SortedSet<Double> values = new TreeSet<>();

  private final Map<Double, String> payloads = new HashMap<>();

  /** Refuses an output that names no variable of the action, or lacks a payload for some value. */
  CommandEncoder(WiredOutput output, Space actions) {
    this.output = output;
    variable = actions.variables().indexOf(output.name());
    if (variable < 0)
      throw output
          .location()
          .error(
              "the controller's action has no variable " + Names.quote(output.name()),
              Names.suggest(output.name(), actions.variables()));
    text = VariableText.of(actions, variable);
    for (int u = 0; u < actions.size(); u++) values.add(round(actions.point(u)[variable]));
    if (!output.payloads().isEmpty()) readPayloads(output.location().near("payload"));
  }

  private void readPayloads(Location at) {
    if (values.isEmpty())
      throw at.error(
          Names.quote(output.name()) + " is continuous, so its payloads cannot be listed",
          "Give one payload with " + Wiring.VALUE + " in it");
    List<String> known = values.stream().map(text::format).toList();
    for (Map.Entry<String, String> entry : output.payloads().entrySet()) {
      String key = entry.getKey();
      double value = text.parse(key);
      if (Double.isNaN(value) || !values.contains(round(value)))
        throw at.near(key)
            .error(
                Names.quote(key) + " is not a value of " + Names.quote(output.name()),
                Names.suggest(key, known));
      if (payloads.put(round(value), entry.getValue()) != null)
        throw at.near(key).error("this value has a payload already", "Give each value one");
    }
    for (double value : values) {
      if (!payloads.containsKey(value))
        throw at.error(at.path() + " has no " + Names.quote(text.format(value)), "Add it");
    }
  }

  /** What the wiring says of this output. */
  WiredOutput output() {
    return output;
  }

  /** The position of its variable in the action. */
  int variable() {
    return variable;
  }

  /** The payloads that the wiring lists, by value. */
  Map<Double, String> payloads() {
    return payloads;
  }

  /** A finite value as it is sent. */
  double round(double value) {
    if (value == Math.rint(value)) return value + 0.0; // Adding 0 turns −0 into 0.
    return BigDecimal.valueOf(value)
        .setScale(output.decimals(), RoundingMode.HALF_EVEN)
        .doubleValue();
  }

  /** The payload for a rounded value. In a payload of JSON, the id and the value are escaped. */
  String payload(String id, double value) {
    String template = payloads.getOrDefault(value, output.template());
    boolean json = JSON.matcher(template).lookingAt();
    return PLACEHOLDER
        .matcher(template)
        .replaceAll(
            found -> {
              String filled = found.group().equals(Wiring.ID) ? id : text.format(value);
              return Matcher.quoteReplacement(json ? escape(filled) : filled);
            });
  }

  private static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    JsonStringEncoder.getInstance().quoteAsString(text, escaped);
    return escaped.toString();
  }
}
