package dev.formiga.bench.fleet;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.runtime.Controller;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.HdrHistogram.Histogram;

/** A Mosquitto of the benchmark's own, and what the benchmarks have in common. */
record Rig(Process process, Path settings, String url) implements AutoCloseable {
  static final byte[] READING = "{\"level\": 5.0}".getBytes(StandardCharsets.UTF_8);

  /** Starts one with TCP_NODELAY, as the shipped configuration has, or on its defaults. */
  static Rig mosquitto(boolean tuned) throws IOException, InterruptedException {
    int port;
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = probe.getLocalPort();
    }
    Path settings = Files.createTempFile("mosquitto", ".conf");
    Files.writeString(
        settings,
        "listener " + port + " 127.0.0.1\nallow_anonymous true\nset_tcp_nodelay " + tuned + "\n");
    return start(settings, "tcp://127.0.0.1:" + port);
  }

  /** Kills the broker, and after a pause starts one on the same port, which remembers nothing. */
  Rig restart(long pauseMillis) throws IOException, InterruptedException {
    process.destroyForcibly().waitFor();
    Thread.sleep(pauseMillis);
    return start(settings, url);
  }

  private static Rig start(Path settings, String url) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder("mosquitto", "-c", settings.toString())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    if (process.waitFor(300, TimeUnit.MILLISECONDS))
      throw new IOException("mosquitto did not start");
    return new Rig(process, settings, url);
  }

  /** The dosing example's controller, repeating at a rate. */
  static Controller dosing(double hertz) {
    ScenarioFile file = ScenarioFile.read(Path.of("config/dosing.yaml"));
    return Synthesizer.synthesize(
            file.with("then", "repeat").with("period", Double.toString(1 / hertz)).toScenario())
        .controller();
  }

  static void sleepUntil(long time) {
    for (long left; (left = time - System.nanoTime()) > 0; ) LockSupport.parkNanos(left);
  }

  static void await(String what, BooleanSupplier condition) {
    long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() > end) throw new IllegalStateException("still waiting until " + what);
      LockSupport.parkNanos(10_000_000);
    }
  }

  /** Prints a histogram of nanoseconds. */
  static void print(String name, Histogram nanos) {
    System.out.printf(
        Locale.ROOT,
        "%-42s p50 %8.1f  p99 %8.1f  p99.9 %8.1f  max %8.1f us  (%d)%n",
        name,
        nanos.getValueAtPercentile(50) / 1e3,
        nanos.getValueAtPercentile(99) / 1e3,
        nanos.getValueAtPercentile(99.9) / 1e3,
        nanos.getMaxValue() / 1e3,
        nanos.getTotalCount());
  }

  @Override
  public void close() throws IOException {
    process.destroy();
    Files.delete(settings);
  }
}
