package dev.formiga.agent.link;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.formiga.agent.transport.Address;
import dev.formiga.runtime.UnusableFileException;
import dev.formiga.testing.Await;
import dev.formiga.testing.TestBroker;
import dev.formiga.testing.Workbench;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SecureLinkTest {
  @TempDir Path folder;

  private void certificate(String name, String key, String more) throws Exception {
    new Workbench(folder)
        .run(
            "openssl",
            "req -x509 -nodes -newkey %s -subj /O=x/CN=%s -keyout %2$s.key -out %2$s.crt%s"
                .formatted(key, name, more));
  }

  private Path file(String name) {
    return folder.resolve(name);
  }

  /** Waits for a link to fail, and returns why it did. */
  private static String failure(LinkOptions options) {
    String[] why = {""};
    try (Link link = Link.open(options)) {
      Await.until(
          "it fails",
          () -> {
            why[0] = assertThrows(IOException.class, () -> link.await(Duration.ZERO)).getMessage();
            return why[0].startsWith("cannot connect");
          });
    }
    return why[0];
  }

  @Test
  void tlsChecksTheAuthorityTheHostNameAndTheClient() throws Exception {
    certificate("broker", "rsa:2048", " -addext subjectAltName=DNS:localhost");
    certificate("a1", "ed25519", "");
    String settings =
        "certfile %s\nkeyfile %s\ncafile %s\nrequire_certificate true\nuse_identity_as_username true"
            .formatted(file("broker.crt"), file("broker.key"), file("a1.crt"));
    try (TestBroker broker = TestBroker.mosquitto(folder, settings).start()) {
      LinkOptions named = LinkOptions.of("f", "ssl://localhost:" + broker.port());
      var good = Tls.context(file("broker.crt"), file("a1.crt"), file("a1.key"));
      try (Link link = Link.open(named.withTls(good))) {
        link.await(Await.PATIENCE).deliver("t", new byte[1]).get();
      }
      String otherName =
          failure(LinkOptions.of("f", "ssl://127.0.0.1:" + broker.port()).withTls(good));
      assertTrue(otherName.contains("subject alternative names"), otherName);
      assertTrue(failure(named).contains("certification path"));
      failure(named.withTls(Tls.context(file("broker.crt"), null, null)));
    }
    assertEquals("a1", Tls.commonName(file("a1.crt")));
    assertThrows(UnusableFileException.class, () -> Tls.context(file("a1.key"), null, null));
    assertThrows(
        UnusableFileException.class, () -> Tls.context(null, file("a1.crt"), file("broker.key")));
  }

  @Test
  void tlsReachesAnIpv6AddressThatTheCertificateNames() throws Exception {
    assumeTrue(NetworkInterface.getByInetAddress(InetAddress.getAllByName("::1")[0]) != null);
    certificate("broker", "ed25519", " -addext subjectAltName=IP:::1");
    int port = TestBroker.freePort();
    String settings =
        "listener %d ::1\ncertfile %s\nkeyfile %s\nallow_anonymous true"
            .formatted(port, file("broker.crt"), file("broker.key"));
    LinkOptions options =
        LinkOptions.of("f", "ssl://[::1]:" + port)
            .withTls(Tls.context(file("broker.crt"), null, null));
    try (TestBroker broker = TestBroker.mosquitto(folder, settings);
        Link link = Link.open(options)) {
      broker.start();
      link.await(Await.PATIENCE).deliver("t", new byte[1]).get();
    }
  }

  @Test
  void aWrongPasswordIsRefusedAndNeverShown() throws Exception {
    new Workbench(folder).run("mosquitto_passwd", "-c -b passwords boss hunter2");
    try (TestBroker broker =
        TestBroker.mosquitto(folder, "password_file " + file("passwords")).start()) {
      LinkOptions wrong = LinkOptions.of("f", broker.url()).withLogin("boss", "hunter3");
      String why = failure(wrong);
      assertTrue(why.contains("Not authorized"), why);
      assertFalse((wrong + why).contains("hunter"));
    }
  }

  @Test
  void aPlainConnectionStaysOnThisMachine() {
    for (String host : List.of("localhost", "127.0.0.1", "127.9.9.254", "[::1]")) {
      assertTrue(Address.parse("tcp://" + host).isLoopback(), host);
    }
    for (String host : List.of("127.0.0.1.example.org", "localhost.example.org", "192.0.2.1")) {
      assertThrows(IllegalArgumentException.class, () -> LinkOptions.of("f", "tcp://" + host));
    }
    assertThrows(IllegalArgumentException.class, () -> Address.parse("ws://localhost"));
  }

  @Test
  void anUnderscoreIsRefusedWithTlsAndInAPort() {
    assertThrows(IllegalArgumentException.class, () -> Address.parse("ssl://mqtt_broker"));
    assertThrows(IllegalArgumentException.class, () -> Address.parse("tcp://broker:18_3"));
  }
}
