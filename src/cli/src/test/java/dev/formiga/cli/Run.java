package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.jr.ob.JSON;

/** What a command did. */
public record Run(int status, String out, String err) {
  public static final Path ROOT = Path.of(System.getProperty("formiga.root"));
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /** Runs a command in this JVM. */
  public static Run formiga(Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words = Arrays.stream(arguments).map(Object::toString).toArray(String[]::new);
    int status = Main.run(new PrintWriter(out), new PrintWriter(err), words);
    return new Run(status, out.toString(), err.toString());
  }

  /** Prepares a command in a JVM of its own, for tests that signal it or feed it input. */
  static ProcessBuilder process(List<String> jvmOptions, Object... arguments) {
    List<String> command = new ArrayList<>();
    command.add(JAVA);
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.addAll(jvmOptions);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    for (Object argument : arguments) command.add(argument.toString());
    return new ProcessBuilder(command);
  }

  public static Path example(String name) {
    return ROOT.resolve("config").resolve(name + ".yaml");
  }

  /** Every scenario in config/. */
  public static List<Path> examples() throws IOException {
    try (Stream<Path> files = Files.list(ROOT.resolve("config"))) {
      return files.filter(file -> file.toString().endsWith(".yaml")).sorted().toList();
    }
  }

  public Run succeeded() {
    assertEquals(0, status, err);
    return this;
  }

  /** Asserts a refusal of bad input that has all the words and no stack trace. */
  public void refused(String... words) {
    assertEquals(2, status, err);
    assertFalse(err.contains("\tat "), err);
    for (String word : words) assertTrue(err.contains(word), "no \"" + word + "\" in: " + err);
  }

  public Map<String, Object> json() {
    return JSON.std.mapFrom(out);
  }

  public double number(String key) {
    return ((Number) json().get(key)).doubleValue();
  }
}
