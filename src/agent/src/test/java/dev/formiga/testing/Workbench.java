package dev.formiga.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A folder in which outside programs are run to their end. */
public record Workbench(Path folder) {
  /** Copies a test resource, given by its absolute name, into the folder. */
  public void copy(String resource) throws IOException {
    try (InputStream in = Workbench.class.getResourceAsStream(resource)) {
      Path target = folder.resolve(Path.of(resource).getFileName());
      Files.copy(in, target, StandardCopyOption.REPLACE_EXISTING);
    }
  }

  /** Runs an installed program, whose arguments are words, and returns all that it printed. */
  public String run(String program, String arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(Tools.require(program).toString()));
    command.addAll(List.of(arguments.split(" ", -1)));
    return run(command, new byte[0]);
  }

  public String run(List<String> command, byte[] input) throws Exception {
    Path in = Files.write(folder.resolve("stdin"), input);
    Path out = folder.resolve("stdout");
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.redirectInput(in.toFile()).redirectOutput(out.toFile()).redirectErrorStream(true);
    Process process = builder.start();
    try {
      assertTrue(process.waitFor(2, TimeUnit.MINUTES), command + " did not end");
    } finally {
      process.destroyForcibly();
    }
    String printed = new String(Files.readAllBytes(out), UTF_8);
    assertEquals(0, process.exitValue(), printed);
    return printed;
  }
}
