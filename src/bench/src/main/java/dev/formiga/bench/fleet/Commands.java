package dev.formiga.bench.fleet;

import dev.formiga.cli.Main;
import java.io.IOException;
import java.nio.file.Path;

/** Starts commands in JVMs of their own, which end with this one. */
final class Commands {
  private Commands() {}

  /** Starts {@code agent} or {@code broadcast}. An agent's lines can be read from the process. */
  static Process start(String command, Path controller, Rig rig, String fleet) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process process =
        new ProcessBuilder(
                java,
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                command,
                "--controller",
                controller.toString(),
                "--broker",
                rig.url(),
                "--fleet",
                fleet)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    return process;
  }
}
