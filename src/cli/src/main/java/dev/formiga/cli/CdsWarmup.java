package dev.formiga.cli;

import dev.formiga.cli.design.Examples;
import dev.formiga.cli.design.InitCommand;
import dev.formiga.cli.release.ScratchFolder;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs the offline commands once, so that the launcher can archive the classes that they load. */
public final class CdsWarmup {
  private CdsWarmup() {}

  /** Works in a temporary folder, and prints nothing. */
  public static void main(String[] arguments) throws IOException {
    try (ScratchFolder folder = ScratchFolder.create()) {
      runCommands(folder.path());
    }
  }

  private static void runCommands(Path folder) throws IOException {
    String law = folder.resolve("law.fpc").toString();
    for (String kind : InitCommand.STARTERS.keySet()) {
      String scenario = folder.resolve(kind + ".yaml").toString();
      run("init", kind, "-o", scenario);
      run("check", scenario);
      run("synthesize", scenario, "-o", law, "--json");
      run("inspect", law);
      run(
          "simulate",
          scenario,
          "--controller",
          law,
          "--runs",
          "2",
          "--agents",
          "20",
          "--steps",
          "5",
          "--report",
          folder.resolve("report.html").toString());
      run("export", law, "-o", folder.resolve("law.npz").toString());
    }
    String tank = example(folder, "tank.yaml");
    run("filter", tank, example(folder, "tank.csv"), "--particles", "100", "--json");
    run("synthesize", example(folder, "rationed.yaml"), "-o", law);
    run("synthesize", example(folder, "crane.yaml"), "-o", law);
  }

  private static String example(Path folder, String name) throws IOException {
    return Files.write(folder.resolve(name), Examples.read(name)).toString();
  }

  private static void run(String... arguments) {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    Main.run(nowhere, nowhere, arguments);
  }
}
