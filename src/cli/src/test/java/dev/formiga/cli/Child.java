package dev.formiga.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.testing.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import tools.jackson.jr.ob.JSON;

/** A program that stays, or a pipeline of them, and what it has printed so far. */
public record Child(List<Process> stages, Path outFile, Path errFile) implements AutoCloseable {
  static Child formiga(Path folder, Object... arguments) throws IOException {
    return start(folder, Run.process(List.of(), arguments));
  }

  static Child start(Path folder, ProcessBuilder... pipeline) throws IOException {
    Path out = Files.createTempFile(folder, "out", ".txt");
    Path err = Files.createTempFile(folder, "err", ".txt");
    for (ProcessBuilder stage : pipeline) {
      stage.redirectError(ProcessBuilder.Redirect.appendTo(err.toFile()));
      stage.environment().put("XDG_STATE_HOME", folder.resolve("xdg-state").toString());
    }
    pipeline[pipeline.length - 1].redirectOutput(out.toFile());
    return new Child(ProcessBuilder.startPipeline(List.of(pipeline)), out, err);
  }

  /** Runs a command to its end in a JVM of its own, which has the given option. */
  public static Run under(String jvmOption, Path folder, Object... arguments)
      throws IOException, InterruptedException {
    try (Child child = start(folder, Run.process(List.of(jvmOption), arguments))) {
      return child.finish();
    }
  }

  Process process() {
    return stages.get(0);
  }

  /** Waits for it to end by itself. */
  Run finish() throws InterruptedException {
    return new Run(process().waitFor(), read(outFile), err());
  }

  /** The whole lines of standard output. */
  List<String> lines() {
    String text = read(outFile);
    return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
  }

  /** The lines of an agent's actions that are not safe ones. */
  List<Map<String, Object>> actions() {
    return lines().stream()
        .map(JSON.std::mapFrom)
        .filter(line -> line.get("safe").equals(false))
        .toList();
  }

  String err() {
    return read(errFile);
  }

  void type(String line) {
    try {
      process().getOutputStream().write((line + "\n").getBytes(UTF_8));
      process().getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(err(), e);
    }
  }

  /** Sends SIGTERM, and returns the exit status. */
  int terminate() throws InterruptedException {
    process().toHandle().destroy();
    assertTrue(process().waitFor(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS));
    return process().exitValue();
  }

  @Override
  public void close() {
    for (Process stage : stages) stage.destroyForcibly().onExit().join();
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
