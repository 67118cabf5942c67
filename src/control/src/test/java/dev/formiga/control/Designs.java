package dev.formiga.control;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.law.TableLaw;

/** From a scenario's text to its design, or to its refusal. */
public final class Designs {
  private Designs() {}

  public static Design design(String yaml) {
    return Synthesizer.synthesize(Scenario.parse(yaml));
  }

  public static TableLaw table(String yaml) {
    return (TableLaw) design(yaml).controller().law();
  }

  public static String refusal(String yaml) {
    return assertThrows(InputException.class, () -> design(yaml)).getMessage();
  }

  public static void assertRefused(String yaml, String... parts) {
    String message = refusal(yaml);
    for (String words : parts) assertTrue(message.contains(words), message);
  }
}
