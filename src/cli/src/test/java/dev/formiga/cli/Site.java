package dev.formiga.cli;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.link.Tls;
import dev.formiga.testing.Await;
import dev.formiga.testing.TestBroker;
import dev.formiga.testing.Tools;
import dev.formiga.testing.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The brokers of deploy/, as shipped but for their paths, hosts and ports, on loopback. */
final class Site implements AutoCloseable {
  static final String FLEET = "ward";
  static final List<String> USERS =
      List.of(
          "a1",
          "a2",
          "sensor",
          "planner",
          "gateway",
          "broadcaster",
          "standby",
          "operator",
          "viewer",
          "simulator");

  private static final Path DEPLOY = Run.ROOT.resolve("deploy");

  private final Path folder;
  private final List<AutoCloseable> opened = new ArrayList<>();

  Site(Path folder) throws Exception {
    this.folder = folder;
    Tools.require("openssl");
    issue(". server broker localhost 127.0.0.1");
    issue(". client site " + String.join(" ", USERS));
    Files.copy(DEPLOY.resolve("mosquitto/acl"), folder.resolve("acl"));
  }

  /** Starts a Mosquitto, and returns its URL. */
  String mosquitto() throws IOException {
    return mosquitto("");
  }

  /** Starts a Mosquitto that is bridged to a hub, and returns its URL. */
  String bridgedTo(String hub) throws IOException {
    String bridge = Files.readString(DEPLOY.resolve("mosquitto/bridge.conf"));
    return mosquitto(
        bridge
            .replace("hub.example.org:8883", hub.replace("ssl://", ""))
            .replace("site1.example.org", "site" + opened.size()));
  }

  /** Starts three NATS nodes, and returns their URLs. */
  List<String> natsCluster() throws Exception {
    String server = Tools.require("nats-server").toString();
    issue("cluster server node localhost 127.0.0.1");
    String shared = Files.readString(DEPLOY.resolve("nats/node.conf"));
    List<Integer> routes = Stream.generate(TestBroker::freePort).limit(3).toList();
    for (int i = 0; i < 3; i++) {
      shared = shared.replace("n" + (i + 1) + ".example.org:6222", "localhost:" + routes.get(i));
    }
    List<String> urls = new ArrayList<>();
    for (int route : routes) {
      int port = TestBroker.freePort();
      String text =
          shared
              .replace("server_name: $NATS_NAME", "server_name: n" + route)
              .replace(":4222", ":-1")
              .replace("0.0.0.0:6222", "127.0.0.1:" + route)
              .replace("0.0.0.0:8883", "127.0.0.1:" + port)
              .replace("/var/lib/nats", folder + "/store-" + route)
              .replace("/etc/nats/formiga", folder.toString())
              .replace("/etc/nats", folder.toString());
      urls.add(start(server, port, text));
    }
    return urls;
  }

  LinkOptions options(String url, String user) throws IOException {
    return LinkOptions.of(FLEET, url)
        .withTls(Tls.context(file("ca.crt"), file(user + ".crt"), file(user + ".key")));
  }

  /** A link that is up, and is closed with the site. */
  Link link(String url, String user) throws IOException, InterruptedException {
    Link link = Link.open(options(url, user));
    opened.add(0, link);
    return link.await(Await.PATIENCE);
  }

  /** The same as options of a command. */
  List<Object> arguments(String url, String user) {
    return List.of(
        "--broker=" + url,
        "--fleet=" + FLEET,
        "--tls-ca=" + file("ca.crt"),
        "--tls-cert=" + file(user + ".crt"),
        "--tls-key=" + file(user + ".key"));
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  @Override
  public void close() throws Exception {
    for (AutoCloseable each : opened) each.close();
  }

  private String mosquitto(String more) throws IOException {
    String server = Tools.require("mosquitto").toString();
    int port = TestBroker.freePort();
    String text =
        "user %s\npersistence_location %s/\npersistence_file %d.db\n%s%s"
            .formatted(
                System.getProperty("user.name"),
                folder,
                port,
                Files.readString(DEPLOY.resolve("mosquitto/formiga.conf")),
                more);
    return start(
        server,
        port,
        text.replace("listener 8883", "listener " + port + " 127.0.0.1")
            .replace("/etc/mosquitto/formiga", folder.toString()));
  }

  private String start(String server, int port, String settings) throws IOException {
    Path file = Files.writeString(folder.resolve(port + ".conf"), settings);
    TestBroker broker = TestBroker.program(port, server, "-c", file.toString());
    opened.add(0, broker);
    broker.start();
    return "ssl://127.0.0.1:" + port;
  }

  private void issue(String arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of("sh", DEPLOY + "/certificates.sh"));
    command.addAll(List.of(arguments.split(" ", -1)));
    new Workbench(folder).run(command, new byte[0]);
  }
}
