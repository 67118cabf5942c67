package dev.formiga.testing;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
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
public final class TestBroker implements AutoCloseable {
  /** Starts a broker, and returns what stops it. */
  public interface Launcher {
    Runnable launch(int port) throws IOException;
  }

  private final int port;
  private final Launcher launcher;
  private final List<Link> links = new ArrayList<>();
  private Runnable stopper = () -> {};

  /** Prepares a broker, without starting it. */
  public TestBroker(int port, Launcher launcher) {
    this.port = port;
    this.launcher = launcher;
  }

  /** Prepares a Mosquitto that lets anyone do anything. */
  public static TestBroker mosquitto(Path folder) throws IOException {
    return mosquitto(folder, "allow_anonymous true");
  }

  /** A Mosquitto, not yet started, with these lines after its listener's. */
  public static TestBroker mosquitto(Path folder, String settings) throws IOException {
    int port = freePort();
    Path file = folder.resolve("mosquitto-" + port + ".conf");
    Files.writeString(
        file,
        "user %s\nset_tcp_nodelay true\nlistener %d 127.0.0.1\n%s\n"
            .formatted(System.getProperty("user.name"), port, settings));
    return program(port, Tools.require("mosquitto").toString(), "-c", file.toString());
  }

  /** Any program, not yet started, that will listen on the port. */
  public static TestBroker program(int port, String... command) {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    return new TestBroker(
        port,
        unused -> {
          Process process = builder.start();
          return () -> process.destroyForcibly().onExit().join();
        });
  }

  public static int freePort() {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public TestBroker start() throws IOException {
    stopper = launcher.launch(port);
    Await.until("the broker listens", this::listens);
    return this;
  }

  /** Ends it without warning. What it retained is lost. */
  public void stop() {
    stopper.run();
  }

  public int port() {
    return port;
  }

  public String url() {
    return "tcp://127.0.0.1:" + port;
  }

  /** A command's arguments, followed by those that reach a fleet here. */
  public Object[] reach(String fleet, Object... arguments) {
    return Stream.concat(Stream.of(arguments), Stream.of("--broker", url(), "--fleet", fleet))
        .toArray();
  }

  /** A link that is up, and is closed with the broker. */
  public Link link(String fleet) throws IOException, InterruptedException {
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
