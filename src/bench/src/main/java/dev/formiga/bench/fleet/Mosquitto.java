package dev.formiga.bench.fleet;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** A Mosquitto of the benchmark's own. */
record Mosquitto(Process process, Path settings, String url) implements AutoCloseable {

  /** Starts one with TCP_NODELAY, as the shipped configuration has, or on its defaults. */
  static Mosquitto start(boolean tuned) throws IOException, InterruptedException {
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
  Mosquitto restart(long pauseMillis) throws IOException, InterruptedException {
    process.destroyForcibly().waitFor();
    Thread.sleep(pauseMillis);
    return start(settings, url);
  }

  private static Mosquitto start(Path settings, String url)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder("mosquitto", "-c", settings.toString())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    if (process.waitFor(300, TimeUnit.MILLISECONDS))
      throw new IOException("mosquitto did not start");
    return new Mosquitto(process, settings, url);
  }

  @Override
  public void close() throws IOException {
    process.destroy();
    Files.delete(settings);
  }
}
