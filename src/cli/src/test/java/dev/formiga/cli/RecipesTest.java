package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.simulator.Plan;
import dev.formiga.simulator.Trial;
import dev.formiga.simulator.result.Conclusion;
import dev.formiga.simulator.result.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each recipe of the manual is a go as it is printed, and a no-go without its key line. */
class RecipesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          A delay           | 0.8*level + arriving         | 0.8*level + pump
          An unknown offset | dose*pump + offset           | dose*pump
          A lock-out        | 'run and rest > 0, '         | ''
          A deadline        | 't >= 20 and need > 0, '     | ''
          A reward          | - 10*(loaded and place == 4) | ''
          """)
  void aRecipeNeedsItsKeyLine(String title, String key, String without) throws IOException {
    Matcher block =
        Pattern.compile("(?s)## " + title + "\n.*?```yaml\n(.*?)```")
            .matcher(Files.readString(Run.ROOT.resolve("docs/recipes.md")));
    assertTrue(block.find(), title);
    Scenario recipe = Scenario.parse(block.group(1));
    assertEquals(List.of(), new Synthesizer(recipe).warnings());

    Outcome with = trial(recipe, recipe);
    assertEquals(Conclusion.GO, with.conclusion(), with.requirements().toString());
    Outcome lacking = trial(recipe, Scenario.parse(block.group(1).replace(key, without)));
    assertEquals(Conclusion.NO_GO, lacking.conclusion(), lacking.requirements().toString());
  }

  private static Outcome trial(Scenario world, Scenario designed) {
    return new Trial(world, Synthesizer.synthesize(designed).controller(), Plan.of(1))
        .simulate(Progress.NONE)
        .brief();
  }
}
