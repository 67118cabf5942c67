package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.formiga.agent.link.LinkOptions;
import dev.formiga.testing.Await;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles the Java in the README and the manual. A block is a whole program, or statements that
 * may use any exported type, and a {@code sensor}, an {@code actuator} and a latch {@code done}.
 */
class ManualCodeTest {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```java\\R(.*?)^```");
  private static final Pattern PROGRAM =
      Pattern.compile("(?m)^(?:public )?(?:final )?class (\\w+)");
  private static final Pattern IMPORT = Pattern.compile("(?m)^import .*;");
  private static final String AROUND =
      """
      import java.io.*; import java.nio.file.*; import java.time.*; import java.util.*;
      import java.util.concurrent.*; import java.util.function.*; import java.util.random.*;
      %s
      class Snippet {
        dev.formiga.runtime.Sensor sensor;
        dev.formiga.runtime.Actuator actuator;
        CountDownLatch done;
        void run() throws Exception {
      %s
      }}
      """;

  @TempDir Path folder;

  @TestFactory
  List<DynamicTest> everyBlockCompiles() throws IOException {
    List<String> types = publicTypes();
    List<DynamicTest> tests = new ArrayList<>();
    for (Path page :
        Stream.concat(
                files(Run.ROOT, 1, ".md").stream(),
                files(Run.ROOT.resolve("docs"), 1, ".md").stream())
            .toList()) {
      for (String block : blocks(page)) {
        tests.add(
            DynamicTest.dynamicTest(
                page.getFileName().toString(), () -> check(page, block, types)));
      }
    }
    assertTrue(tests.size() >= 2);
    return tests;
  }

  @Test
  void theAgentsExampleRunsOnTheSmallJarIn16Megabytes() throws Exception {
    Optional<Path> jar =
        files(Run.ROOT.resolve("src/agent/target"), 1, "-all.jar").stream().findFirst();
    assertTrue(jar.isPresent() || System.getenv("CI") == null, "CI must package the jar");
    assumeTrue(jar.isPresent(), "mvn verify makes the jar");
    assertTrue(Files.size(jar.get()) < 500_000, Files.size(jar.get()) + " bytes");
    assertEquals(
        "", errors("Doser", blocks(Run.ROOT.resolve("README.md")).get(0), jar.get().toString()));
    try (TestFleet trial = new TestFleet(folder, 0.1)) {
      String url = trial.keep(BrokerKind.EMBEDDED.start(folder)).url();

      Child doser =
          trial.keep(
              Child.start(
                  folder,
                  new ProcessBuilder(
                      Run.JAVA,
                      "-Xmx16m",
                      "-cp",
                      jar.get() + File.pathSeparator + folder,
                      "Doser",
                      trial.file.toString(),
                      url)));
      trial.sensor(LinkOptions.of("ward", url));
      trial.broadcaster(LinkOptions.of("ward", url));
      Await.until("it pumps", () -> doser.lines().contains("pump 1.0"));
      doser.terminate();
      assertEquals("pump 0.0", doser.lines().get(doser.lines().size() - 1));
    }
  }

  @Test
  void theLibraryExampleSimulatesTheCostThatItDesigned() throws Exception {
    String source =
        blocks(Run.ROOT.resolve("docs/library.md")).stream()
            .filter(block -> block.contains("class Heating"))
            .findFirst()
            .orElseThrow();
    String classPath = System.getProperty("java.class.path");
    assertEquals("", errors("Heating", source, classPath));
    Process program =
        new ProcessBuilder(Run.JAVA, "-cp", classPath + File.pathSeparator + folder, "Heating")
            .redirectErrorStream(true)
            .start();
    String printed = new String(program.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertEquals(0, program.waitFor(), printed);
    double[] numbers =
        printed
            .lines()
            .mapToDouble(line -> Double.parseDouble(line.substring(line.indexOf(' '))))
            .toArray();
    // The mean of 400 runs is nearly normal, so it misses five standard errors for under 1 seed in
    // 10⁶.
    assertEquals(numbers[0], numbers[1], 5 * numbers[2], printed);
    assertTrue(numbers[2] < 0.01 * numbers[0], printed);
  }

  private void check(Path page, String block, List<String> types) throws IOException {
    Matcher program = PROGRAM.matcher(block);
    boolean whole = program.find();
    String errors = "";
    for (String imports : whole ? List.of("") : imports(block, types)) {
      String source =
          whole ? block : AROUND.formatted(imports, IMPORT.matcher(block).replaceAll(""));
      errors =
          errors(
              whole ? program.group(1) : "Snippet", source, System.getProperty("java.class.path"));
      if (errors.isEmpty()) return;
    }
    fail(page + ":\n" + errors);
  }

  /** Each way to import the types that a block names, since two packages may have the same. */
  private static List<String> imports(String block, List<String> types) {
    List<String> ways =
        List.of(
            String.join("", IMPORT.matcher(block).results().map(found -> found.group()).toList()));
    for (String name :
        Pattern.compile("\\b[A-Z]\\w+")
            .matcher(block)
            .results()
            .map(found -> found.group())
            .distinct()
            .toList()) {
      List<String> meant = types.stream().filter(type -> type.endsWith("." + name)).toList();
      if (meant.isEmpty()) continue;
      ways =
          ways.stream()
              .flatMap(way -> meant.stream().map(type -> way + "import " + type + ";"))
              .toList();
    }
    return ways;
  }

  private String errors(String name, String source, String classPath) throws IOException {
    Path file = Files.writeString(folder.resolve(name + ".java"), source);
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                said,
                said,
                "-proc:none",
                "-encoding",
                "UTF-8",
                "-cp",
                classPath,
                file.toString());
    return status == 0 ? "" : said.toString(StandardCharsets.UTF_8);
  }

  private static List<String> blocks(Path page) throws IOException {
    return BLOCK.matcher(Files.readString(page)).results().map(found -> found.group(1)).toList();
  }

  private static List<String> publicTypes() throws IOException {
    List<String> types = new ArrayList<>();
    for (String module :
        List.of("src/runtime", "src/agent", "src/control", "src/fleet", "simulator")) {
      Path root = Run.ROOT.resolve(module).resolve("src/main/java");
      String descriptor = Files.readString(root.resolve("module-info.java"));
      for (Path file : files(root, Integer.MAX_VALUE, ".java")) {
        String type =
            root.relativize(file).toString().replace(".java", "").replace(File.separatorChar, '.');
        boolean exported = descriptor.contains("exports " + type.replaceAll("\\.\\w+$", ";"));
        if (exported && Files.readString(file).contains("\npublic ")) types.add(type);
      }
    }
    return types;
  }

  private static List<Path> files(Path root, int depth, String ending) throws IOException {
    try (Stream<Path> all = Files.walk(root, depth)) {
      return all.filter(file -> file.toString().endsWith(ending)).sorted().toList();
    }
  }
}
