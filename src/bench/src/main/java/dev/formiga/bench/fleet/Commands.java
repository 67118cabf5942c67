package dev.formiga.bench.fleet;

import dev.formiga.cli.Main;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts commands in JVMs of their own, which end with this one. */
final class Commands {
  private Commands() {}

  /** Starts {@code agent} or {@code broadcast}. An agent's lines can be read from the process. */
  static Process start(String command, Path controller, Mosquitto broker, String fleet)
      throws IOException {
    return start(
        formiga(broker, fleet, command, "--controller", controller.toString())
            .redirectError(ProcessBuilder.Redirect.DISCARD));
  }

  /** Prepares a command that reaches a fleet. It may be started in any folder. */
  static ProcessBuilder formiga(Mosquitto broker, String fleet, String... arguments) {
    List<String> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1))
      classPath.add(Path.of(entry).toAbsolutePath().toString());
    List<String> words = new ArrayList<>(List.of(tool("java"), "-XX:+UseSerialGC", "-cp"));
    words.addAll(List.of(String.join(File.pathSeparator, classPath), Main.class.getName()));
    words.addAll(List.of(arguments));
    words.addAll(List.of("--broker", broker.url(), "--fleet", fleet));
    return new ProcessBuilder(words);
  }

  /** The path of one of this JDK's programs. */
  static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  static Process start(ProcessBuilder command) throws IOException {
    Process process = command.start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    return process;
  }
}
