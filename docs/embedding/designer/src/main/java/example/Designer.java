package example;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import java.io.IOException;
import java.nio.file.Path;

/** Designs a controller, and saves it to the file that the argument names. */
public final class Designer {
  private static final String LAMP =
      """
      plant:
        type: equations
        state: {light: {values: [0, 1]}}
        action: {power: {values: [0, 1]}}
        next: {light: {mean: power}}
      ideal: {state: [1, 3]}
      horizon: infinite
      safe_action: {power: 0}
      """;

  private Designer() {}

  public static void main(String[] arguments) throws IOException {
    Design design = Synthesizer.synthesize(Scenario.parse(LAMP));
    design.controller().save(Path.of(arguments[0]));
    System.out.println("Cost a step: " + design.cost());
  }
}
