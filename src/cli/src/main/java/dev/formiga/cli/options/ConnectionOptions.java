package dev.formiga.cli.options;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.link.Tls;
import dev.formiga.agent.mqtt.QuietPaho;
import dev.formiga.agent.transport.Address;
import dev.formiga.agent.transport.Topics;
import dev.formiga.control.io.InputException;
import dev.formiga.runtime.RandomStreams;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin for the options that reach a fleet. */
public final class ConnectionOptions {
  private static final String PASSWORD = "FORMIGA_PASSWORD";
  private static final int MAX_PASSWORD = 0xFFFF;
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration HANDSHAKE_TIMEOUT = Duration.ofSeconds(15);

  @Option(
      names = "--broker",
      paramLabel = "URL",
      split = ",",
      order = 50,
      description =
          "tcp://HOST:PORT or ssl://HOST:PORT. Give several to try them in turn. Default: tcp://127.0.0.1:1883.")
  private @Nullable List<String> brokers;

  @Option(
      names = "--fleet",
      paramLabel = "NAME",
      required = true,
      order = 51,
      description = "The fleet's name.")
  private String fleet = "";

  @Option(
      names = "--simulated",
      order = 51,
      description =
          "Use the simulated fleet of that name, as simulate always does. It shares nothing with the real one.")
  private boolean simulated;

  @Option(
      names = "--tls-ca",
      paramLabel = "FILE",
      order = 52,
      description = "The authorities to trust, as PEM. Default: the system's.")
  private @Nullable Path authorities;

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      order = 53,
      description = "This client's certificate, as PEM.")
  private @Nullable Path certificate;

  @Option(names = "--tls-key", paramLabel = "FILE", order = 54, description = "Its key, as PEM.")
  private @Nullable Path key;

  @Option(
      names = "--username",
      paramLabel = "NAME",
      order = 55,
      description = "Log in, with the password in " + PASSWORD + " or --password-file.")
  private @Nullable String username;

  @Option(
      names = "--password-file",
      paramLabel = "FILE",
      order = 56,
      description = "A file whose first line is the password.")
  private @Nullable Path passwordFile;

  @Option(
      names = "--insecure",
      order = 57,
      description = "Allow a plain connection to another machine.")
  private boolean insecure;

  /**
   * Returns this process's id. If none is given, it is the user name or the certificate's name,
   * provided that a topic can hold it, and otherwise a random one.
   */
  public String id(@Nullable String given) throws IOException {
    if (given != null) return Arguments.name("--id", given);
    String known = username != null || certificate == null ? username : Tls.commonName(certificate);
    return known != null && Topics.isName(known) ? known : RandomStreams.newId();
  }

  /** Opens a link that connects in the background, for a long-running command. */
  public Link open() throws IOException {
    return Link.open(options());
  }

  /**
   * Opens a link and waits until it is connected, for a command that does one thing. It gives each
   * broker a few seconds, and longer to one whose handshake is under way.
   */
  public Link connect() throws IOException, InterruptedException {
    Link link = open();
    try {
      return await(link);
    } catch (IOException | InterruptedException e) {
      link.close();
      throw e;
    }
  }

  private static Link await(Link link) throws IOException, InterruptedException {
    try {
      return link.await(CONNECT_TIMEOUT.multipliedBy(link.options().brokers().size()));
    } catch (IOException e) {
      if (!link.isConnecting()) throw e;
      return link.await(HANDSHAKE_TIMEOUT);
    }
  }

  public LinkOptions options() throws IOException {
    QuietPaho.install();
    Arguments.name("--fleet", fleet);
    List<Address> addresses =
        addresses("--broker", brokers == null ? List.of("tcp://127.0.0.1") : brokers);
    return options("--broker", addresses, tls(addresses), login());
  }

  /** The options for this fleet on the brokers that a flag has named. */
  LinkOptions options(
      String flag,
      List<Address> addresses,
      @Nullable SSLContext tls,
      LinkOptions.@Nullable Login login) {
    try {
      return new LinkOptions(fleet, addresses, tls, login, insecure, simulated);
    } catch (IllegalArgumentException e) {
      throw new InputException(
          flag,
          String.valueOf(e.getMessage()),
          "Use ssl://, or add --insecure on a network that you trust");
    }
  }

  static List<Address> addresses(String flag, List<String> urls) {
    try {
      return urls.stream().map(Address::parse).toList();
    } catch (IllegalArgumentException e) {
      throw new InputException(
          flag,
          String.valueOf(e.getMessage()),
          "Write it as in tcp://127.0.0.1:1883 or ssl://broker.example.org:8883, and log in with --username");
    }
  }

  private @Nullable SSLContext tls(List<Address> addresses) throws IOException {
    if (authorities == null && certificate == null && key == null) return null;
    if (addresses.stream().noneMatch(Address::encrypted)) {
      throw new InputException(
          "--broker", "certificates are given, but tcp:// does not use them", "Write ssl://");
    }
    if (key != null && certificate == null) {
      throw new InputException("--tls-key", "there is no certificate for it", "Add --tls-cert");
    }
    return Tls.context(authorities, certificate, key);
  }

  private LinkOptions.@Nullable Login login() throws IOException {
    if (username == null && passwordFile != null) {
      throw new InputException("--password-file", "there is no user name for it", "Add --username");
    }
    if (username == null) return null;
    return login(username, passwordFile, PASSWORD);
  }

  /** A login whose password is in a file, or else in an environment variable. */
  static LinkOptions.Login login(String username, @Nullable Path passwordFile, String variable)
      throws IOException {
    if (passwordFile == null) return new LinkOptions.Login(username, System.getenv(variable));
    try (var in = Files.newInputStream(passwordFile)) {
      String text = new String(in.readNBytes(MAX_PASSWORD), StandardCharsets.UTF_8);
      return new LinkOptions.Login(username, text.lines().findFirst().orElse(""));
    }
  }
}
