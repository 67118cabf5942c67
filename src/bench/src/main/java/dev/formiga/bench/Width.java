package dev.formiga.bench;

import dev.formiga.cli.release.ScratchFolder;
import dev.formiga.fleet.broker.EmbeddedBroker;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** Times every feature at a usual size and at ten times that, and prints a Markdown table. */
public final class Width {
  private Width() {}

  /** Runs the features whose names match the argument, a regular expression; by default, all. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    try (ScratchFolder folder = ScratchFolder.create();
        EmbeddedBroker broker = EmbeddedBroker.start(0)) {
      print(
          jobs(folder, 1, broker),
          jobs(folder, 10, broker),
          arguments.length > 0 ? arguments[0] : "");
    }
  }

  private static List<Job> jobs(ScratchFolder folder, int scale, EmbeddedBroker broker)
      throws IOException {
    return new Workloads(Files.createDirectory(folder.path().resolve("x" + scale)), scale)
        .jobs(broker.url());
  }

  @SuppressWarnings("SystemOut")
  private static void print(List<Job> usual, List<Job> tenfold, String wanted)
      throws IOException, InterruptedException {
    command(List.of("check", "config/dosing.yaml")); // builds, if need be
    System.out.println(
        "| Feature | Usual size | Command, s | API, s | Peak, MB | ×10: command | API | Peak |");
    System.out.println("|---|---|--:|--:|--:|--:|--:|--:|");
    for (int i = 0; i < usual.size(); i++) {
      Job job = usual.get(i);
      if (!job.feature().matches(".*(" + wanted + ").*")) continue;
      System.out.printf(
          "| %s | %s | %s | %s |%n",
          job.feature(), job.size(), measure(job, 3), measure(tenfold.get(i), 1));
    }
  }

  private static String measure(Job job, int calls) throws IOException, InterruptedException {
    job.setUp().run();
    double api = Double.POSITIVE_INFINITY;
    for (int i = 0; i < calls; i++) {
      long start = System.nanoTime();
      job.api().run();
      api = Math.min(api, (System.nanoTime() - start) / 1e9);
      System.gc();
    }
    long start = System.nanoTime();
    long kilobytes = command(job.command());
    return String.format(
        Locale.ROOT, "%.2f | %.3f | %.0f", (System.nanoTime() - start) / 1e9, api, kilobytes / 1e3);
  }

  /** Runs the launcher, and returns its peak resident memory as Linux last reported it. */
  private static long command(List<Object> arguments) throws IOException, InterruptedException {
    List<String> words = new ArrayList<>(List.of("./formiga"));
    for (Object argument : arguments) words.add(argument.toString());
    int input = words.indexOf("<");
    Process process =
        new ProcessBuilder(input < 0 ? words : words.subList(0, input))
            .redirectInput(
                input < 0
                    ? ProcessBuilder.Redirect.PIPE
                    : ProcessBuilder.Redirect.from(new File(words.get(input + 1))))
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    long peak = 0;
    while (!process.waitFor(10, TimeUnit.MILLISECONDS)) peak = Math.max(peak, peak(process));
    if (process.exitValue() != 0) throw new IOException("failed: " + String.join(" ", words));
    return peak;
  }

  private static long peak(Process process) {
    try {
      return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
          .filter(line -> line.startsWith("VmHWM"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException ended) {
      return 0;
    }
  }
}
