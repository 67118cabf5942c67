package dev.formiga.cli.release;

import dev.formiga.agent.release.TrustedKey;
import dev.formiga.control.io.InputException;
import dev.formiga.fleet.metrics.Endpoint;
import dev.formiga.fleet.metrics.MetricRegistry;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options by which agents and broadcasters take releases and serve metrics. */
public abstract class ReleaseOptions implements Closeable {
  @Option(
      names = "--trust",
      paramLabel = "NAME.pub",
      order = 30,
      description = "Take the releases that this key signs. Give it again for another key.")
  private @Nullable List<Path> trusted;

  @Option(
      names = "--state",
      paramLabel = "DIR",
      order = 31,
      description =
          "Where this process keeps its releases, a broadcaster its run, and a gateway what it knows of its devices. Default for the last two: $XDG_STATE_HOME/formiga.")
  public @Nullable Path state;

  @Option(
      names = "--metrics",
      paramLabel = "[HOST:]PORT",
      order = 40,
      description = "Serve /metrics and /health, on loopback unless a host is given.")
  private @Nullable String metrics;

  private final Deque<Closeable> opened = new ArrayDeque<>();

  public boolean takesReleases() {
    return trusted != null;
  }

  List<TrustedKey> keys() throws IOException {
    List<TrustedKey> keys = new ArrayList<>();
    for (Path file : trusted == null ? List.<Path>of() : trusted) keys.add(TrustedKey.load(file));
    return keys;
  }

  /** Serves the metrics if that was asked for. Otherwise none of their classes is loaded. */
  void serveMetrics(Supplier<MetricRegistry> registry) throws IOException {
    if (metrics == null) return;
    InetSocketAddress address = address(metrics);
    // The JDK's server would wait for ever for a client that stops in mid-request.
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
    try {
      closeLater(new Endpoint(address, registry.get()));
    } catch (SocketException e) {
      throw new InputException(
          "--metrics", metrics + " cannot be used: " + e.getMessage(), "Choose another");
    }
  }

  /** Registers a resource for {@link #close}, which closes the newest first. */
  <T extends Closeable> T closeLater(T part) {
    opened.push(part);
    return part;
  }

  @Override
  public void close() throws IOException {
    while (!opened.isEmpty()) opened.pop().close();
  }

  private static InetSocketAddress address(String text) {
    Matcher parts = Pattern.compile("(?:(.+):)?([1-9]\\d{0,4})").matcher(text);
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 0xFFFF) {
      throw new InputException(
          "--metrics", "\"" + text + "\" is not a port", "Write it as in 9464 or 0.0.0.0:9464");
    }
    int port = Integer.parseInt(parts.group(2));
    return parts.group(1) == null
        ? new InetSocketAddress(InetAddress.getLoopbackAddress(), port)
        : new InetSocketAddress(parts.group(1), port);
  }
}
