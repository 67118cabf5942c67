package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.testing.Await;
import dev.formiga.testing.TestBroker;
import dev.formiga.testing.Workbench;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The options by which a command reaches its broker. */
@Timeout(120)
class ConnectionOptionsTest {
  @TempDir Path folder;

  private Path file(String name) {
    return folder.resolve(name);
  }

  @Test
  void certificatesAreRefusedOnAPlainConnection() throws Exception {
    try (TestBroker broker = BrokerKind.EMBEDDED.start(folder)) {
      Run.formiga(broker.reach("f", "stop", "--tls-ca", file("broker.crt"))).refused("ssl://");
    }
  }

  @Test
  void passwordsComeFromAFileOrTheEnvironmentAndAreNeverShown() throws Exception {
    Workbench bench = new Workbench(folder);
    bench.run("mosquitto_passwd", "-c -b passwords boss hunter2");
    bench.run("mosquitto_passwd", "-b passwords viewer hunter2");
    Files.writeString(
        file("acl"), "user boss\ntopic formiga/#\nuser viewer\ntopic read formiga/#\n");
    Files.writeString(file("secret"), "hunter2\n");
    try (TestBroker broker =
        TestBroker.mosquitto(
                folder, "password_file " + file("passwords") + "\nacl_file " + file("acl"))
            .start()) {
      ProcessBuilder viewer =
          Run.process(
              List.of(), "stop", "--fleet", "f", "--broker", broker.url(), "--username", "viewer");
      viewer.environment().put("FORMIGA_PASSWORD", "hunter2");
      try (Child denied = Child.start(folder, viewer)) {
        Run.formiga(
                "start",
                "--fleet",
                "f",
                "--broker",
                broker.url(),
                "--username",
                "boss",
                "--password-file",
                file("secret"))
            .succeeded();
        // The broker acknowledges what its ACL forbids. That must not pass for a stop.
        assertEquals(1, denied.process().waitFor());
        assertTrue(denied.err().contains("did not pass the order on"), denied.err());
        assertFalse(denied.err().contains("hunter"));
      }
    }
  }

  @Test
  void aPlainConnectionStaysOnThisMachineUnlessAsked() throws Exception {
    try (TestBroker broker = BrokerKind.EMBEDDED.start(folder)) {
      String url = "tcp://[::ffff:127.0.0.1]:" + broker.port(); // this broker, spelt like another
      Run.formiga("stop", "--fleet", "f", "--broker", url).refused("not encrypted", "--insecure");
      Run.formiga("start", "--fleet", "f", "--broker", url, "--insecure").succeeded();
    }
  }

  @Test
  void aNameMayHaveAnUnderscoreAndAFirstAddressThatIsDown() throws Exception {
    Path hosts = folder.resolve("hosts");
    Files.writeString(hosts, "127.0.0.2 mqtt_broker\n127.0.0.1 mqtt_broker\n");
    try (TestBroker broker = BrokerKind.MOSQUITTO.start(folder)) {
      CompletableFuture<String> heard = new CompletableFuture<>();
      broker.link("f").subscribe("order", (topic, m, r) -> heard.complete(topic)).ready().get();
      String url = "tcp://MQTT_broker:" + broker.port();
      List<String> java = List.of("-Djdk.net.hosts.file=" + hosts);
      ProcessBuilder stop =
          Run.process(java, "stop", "--fleet", "f", "--broker", url, "--insecure");
      try (Child child = Child.start(folder, stop)) {
        Await.until("it is done", () -> heard.isDone() || !child.process().isAlive());
        assertTrue(heard.isDone(), child.err());
      }
    }
  }
}
