package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.testing.Workbench;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The launcher's options beside the user's, as a real JVM takes them. */
class LauncherTest {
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
    Files.copy(Run.ROOT.resolve("src/cli/src/main/dist/bin/formiga"), launcher);
    Files.createDirectory(folder.resolve("lib"));
    // The JVM prints its flags and its version, and so needs no jars.
    String option = "-XX:+PrintCommandLineFlags -version";
    String more = (setting.startsWith("FORMIGA") ? "JAVA_OPTS=" : "FORMIGA_OPTS=") + option;
    List<String> start = List.of("env", setting, more, "sh", launcher.toString(), command);
    String printed = new Workbench(folder).run(start, new byte[0]);
    assertTrue(printed.contains("-XX:" + flag), printed);
  }
}
