package dev.formiga.cli;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.fleet.broker.EmbeddedBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A broker on a free loopback port, which a test can stop and start again. */
final class TestBroker implements AutoCloseable {
  /** For an {@code @EnumSource}. Without Mosquitto its tests are skipped, except in CI. */
  enum Kind {
    EMBEDDED,
    MOSQUITTO
  }

  private final int port;
  private final List<String> command;
  private final List<Link> links = new ArrayList<>();
  private EmbeddedBroker embedded;
  private Process process;

  private TestBroker(int port, List<String> command) {
    this.port = port;
    this.command = command;
  }

  /** A running broker that lets anyone do anything. */
  static TestBroker start(Kind kind, Path folder) throws IOException {
    return plan(kind, folder).start();
  }

  /** The same, not yet started. */
  static TestBroker plan(Kind kind, Path folder) throws IOException {
    return kind == Kind.EMBEDDED
        ? new TestBroker(freePort(), List.of())
        : mosquitto(folder, "allow_anonymous true");
  }

  /** A Mosquitto, not yet started, with these lines after its listener's. */
  static TestBroker mosquitto(Path folder, String settings) throws IOException {
    int port = freePort();
    Path file = folder.resolve("mosquitto-" + port + ".conf");
    Files.writeString(
        file,
        "user %s\nset_tcp_nodelay true\nlistener %d 127.0.0.1\n%s\n"
            .formatted(System.getProperty("user.name"), port, settings));
    return program(port, Tools.require("mosquitto").toString(), "-c", file.toString());
  }

  /** Any program, not yet started, that will listen on the port. */
  static TestBroker program(int port, String... command) {
    return new TestBroker(port, List.of(command));
  }

  static int freePort() {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  TestBroker start() throws IOException {
    if (command.isEmpty()) {
      embedded = EmbeddedBroker.start(port);
      return this;
    }
    process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    Await.until(command + " listens", this::listens);
    return this;
  }

  /** Ends it without warning. What it retained is lost. */
  void stop() {
    if (embedded != null) embedded.close();
    if (process != null) process.destroyForcibly().onExit().join();
  }

  int port() {
    return port;
  }

  String url() {
    return "tcp://127.0.0.1:" + port;
  }

  /** A command's arguments, followed by those that reach a fleet here. */
  Object[] reach(String fleet, Object... arguments) {
    return Stream.concat(Stream.of(arguments), Stream.of("--broker", url(), "--fleet", fleet))
        .toArray();
  }

  /** A link that is up, and is closed with the broker. */
  Link link(String fleet) throws IOException, InterruptedException {
    Link link = Link.open(LinkOptions.of(fleet, url()));
    links.add(link);
    return link.await(Await.PATIENCE);
  }

  @Override
  public void close() {
    links.forEach(Link::close);
    stop();
  }

  private boolean listens() {
    try (Socket probe = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return probe.isConnected();
    } catch (IOException e) {
      return false;
    }
  }
}
