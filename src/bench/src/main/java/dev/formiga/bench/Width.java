package dev.formiga.bench;

import dev.formiga.fleet.broker.EmbeddedBroker;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Times every feature at a usual size and at ten times that, and prints a Markdown table. */
public final class Width {
  private Width() {}

  /** Runs the features whose names match the argument, a regular expression; by default, all. */
  @SuppressWarnings("SystemOut")
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("formiga-width");
    EmbeddedBroker broker = EmbeddedBroker.start(0);
    List<Job> usual =
        new Workloads(Files.createDirectory(folder.resolve("usual")), 1).jobs(broker.url());
    List<Job> tenfold =
        new Workloads(Files.createDirectory(folder.resolve("tenfold")), 10).jobs(broker.url());
    command(List.of("check", "config/dosing.yaml")); // builds, if need be
    System.out.println(
        "| Feature | Usual size | Command, s | API, s | Peak, MB | ×10: command | API | Peak |");
    System.out.println("|---|---|--:|--:|--:|--:|--:|--:|");
    for (int i = 0; i < usual.size(); i++) {
      Job job = usual.get(i);
      if (arguments.length > 0 && !job.feature().matches(".*(" + arguments[0] + ").*")) continue;
      System.out.println(
          "| "
              + job.feature()
              + " | "
              + job.size()
              + " | "
              + measure(job, 3)
              + " | "
              + measure(tenfold.get(i), 1)
              + " |");
    }
    broker.close();
    List<Path> files;
    try (Stream<Path> walk = Files.walk(folder)) {
      files = walk.sorted(Comparator.reverseOrder()).toList();
    }
    for (Path file : files) Files.delete(file);
  }

  private static String measure(Job job, int calls) throws IOException, InterruptedException {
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
