package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.testing.Workbench;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The launcher's options beside the user's, as a real JVM takes them. */
class LauncherTest {
  private static final Path SCRIPT = Run.ROOT.resolve("src/cli/src/main/dist/bin/formiga");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "agent, FORMIGA_OPTS=, +UseSerialGC",
    "simulate, FORMIGA_OPTS=-XX:+UseGCOverheadLimit, +UseParallelGC",
    "agent, FORMIGA_OPTS=-XX:+UseG1GC, +UseG1GC",
    "simulate, JAVA_OPTS=-XX:+UseSerialGC -Xmx16m, +UseSerialGC",
    "watch, JAVA_TOOL_OPTIONS=-XX:+UseG1GC, +UseG1GC",
    "broadcast, JAVA_OPTS=-Xmx16m, MaxHeapSize=16777216",
    "broker, JDK_JAVA_OPTIONS=-XX:MaxHeapSize=16m, MaxHeapSize=16777216"
  })
  void theUsersCollectorAndHeapWin(String command, String setting, String flag) throws Exception {
    Path launcher = Files.createDirectory(folder.resolve("bin")).resolve("formiga");
    Files.copy(SCRIPT, launcher);
    Files.createDirectory(folder.resolve("lib"));
    // The JVM prints its flags and its version, and so needs no jars.
    String option = "-XX:+PrintCommandLineFlags -version";
    String more = (setting.startsWith("FORMIGA") ? "JAVA_OPTS=" : "FORMIGA_OPTS=") + option;
    List<String> start = List.of("env", setting, more, "sh", launcher.toString(), command);
    String printed = new Workbench(folder).run(start, new byte[0]);
    assertTrue(printed.contains("-XX:" + flag), printed);
  }

  /** The JVM says nothing about a method that does not exist, so a new name would go unnoticed. */
  @Test
  void theMethodsThatAreNotInlinedExist() throws Exception {
    Matcher named = Pattern.compile("(\\w+)::(\\w+)").matcher(Files.readString(SCRIPT));
    List<MatchResult> methods = named.results().toList();
    assertFalse(methods.isEmpty());
    for (MatchResult method : methods) {
      Class<?> type = Class.forName("dev.formiga.simulator.run." + method.group(1));
      assertTrue(
          Arrays.stream(type.getMethods()).anyMatch(m -> m.getName().equals(method.group(2))),
          method.group());
    }
  }
}
