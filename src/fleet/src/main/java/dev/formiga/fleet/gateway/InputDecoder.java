package dev.formiga.fleet.gateway;

import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.wiring.WiredInput;
import java.util.Map;
import java.util.TreeMap;

/** Turns the text that a device publishes into the value of a variable. */
final class InputDecoder {
  private final WiredInput input;
  private final VariableText variable;
  private final Map<String, Double> words = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /**
   * Refuses an input whose {@code values} stand for something that the variable cannot hold.
   *
   * @param commands the payloads that set this variable, with their values. A device that reports
   *     such a payload means that value, unless the input says otherwise
   */
  InputDecoder(WiredInput input, VariableText variable, Map<Double, String> commands) {
    this.input = input;
    this.variable = variable;
    commands.forEach((value, payload) -> words.put(payload, value));
    input.values().forEach((word, meaning) -> words.put(word, valueOf(word, meaning)));
  }

  /** The value, or NaN if the text stands for none. */
  double decode(String text) {
    double named = words.getOrDefault(text, Double.NaN);
    if (Double.isNaN(named)) named = variable.named(text);
    if (!Double.isNaN(named)) return named;
    return variable.checked(input.offset() + input.scale() * Numbers.parse(text));
  }

  private double valueOf(String word, String meaning) {
    double value = variable.parse(meaning);
    if (!Double.isNaN(value)) return value;
    throw input
        .location()
        .near("values")
        .near(word)
        .error(
            Names.quote(meaning) + " is not a value of " + Names.quote(input.name()),
            variable.names().isEmpty()
                ? "Give a number"
                : Names.suggest(meaning, variable.names()));
  }
}
