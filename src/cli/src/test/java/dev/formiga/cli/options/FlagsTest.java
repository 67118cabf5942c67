package dev.formiga.cli.options;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.cli.Run;
import dev.formiga.runtime.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FlagsTest {
  @Test
  void aLibrarysSettingBecomesItsFlag() {
    assertEquals(
        new Refusal("--engine counts", "it needs --plant model", "Leave out --engine"),
        Flags.translate(
            new Refusal(
                "`engine counts`", "it needs `the model as the plant`", "Leave out `engine`")));
  }

  @Test
  void theUsersOwnTextStaysAsItIs() {
    Refusal refusal = new Refusal("my `rate`.yaml:3", "unknown key \"`rate` $1\"", "Try `\\x`");
    assertEquals(refusal, Flags.translate(refusal));
  }

  @Test
  void everySettingThatALibraryNamesHasAFlag() throws IOException {
    Pattern setting = Pattern.compile("(?m)^(?!\\s*/?\\*)[^`\n]*\"[^`\n]*(`[^`\"\n]+`)");
    Set<String> settings = new TreeSet<>();
    for (String module :
        List.of("src/runtime", "src/agent", "src/control", "src/fleet", "simulator")) {
      try (Stream<Path> files = Files.walk(Run.ROOT.resolve(module + "/src/main/java"))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          setting
              .matcher(Files.readString(file))
              .results()
              .forEach(found -> settings.add(found.group(1)));
        }
      }
    }
    assertTrue(settings.contains("`rate`"), settings.toString());
    for (String name : settings) {
      assertTrue(Flags.translate(new Refusal(name, "", "")).place().startsWith("--"), name);
    }
  }
}
