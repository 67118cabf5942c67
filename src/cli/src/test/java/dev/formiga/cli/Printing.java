package dev.formiga.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A pipeline of programs that stay, and the whole lines that the last has printed so far. */
final class Printing implements AutoCloseable {
  private final Path out;
  private final List<Process> processes;

  Printing(Path folder, ProcessBuilder... pipeline) throws IOException {
    out = Files.createTempFile(folder, "out", ".txt");
    for (ProcessBuilder stage : pipeline) stage.redirectError(ProcessBuilder.Redirect.INHERIT);
    pipeline[pipeline.length - 1].redirectOutput(out.toFile());
    processes = ProcessBuilder.startPipeline(List.of(pipeline));
  }

  List<String> lines() {
    try {
      String text = Files.readString(out, UTF_8);
      return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Kills them without warning. */
  @Override
  public void close() {
    for (Process process : processes) process.destroyForcibly().onExit().join();
  }
}
