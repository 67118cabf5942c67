package dev.formiga.cli.options;

import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.link.Tls;
import dev.formiga.agent.transport.Address;
import dev.formiga.control.io.InputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin for a gateway whose devices use another broker than the fleet. */
public final class DeviceBrokerOptions {
  private static final String BROKER = "--device-broker";
  private static final String PASSWORD = "FORMIGA_DEVICE_PASSWORD";

  @Option(
      names = BROKER,
      paramLabel = "URL",
      order = 60,
      description = "The devices' broker. Default: the fleet's, with the same login.")
  private @Nullable String broker;

  @Option(
      names = "--device-tls-ca",
      paramLabel = "FILE",
      order = 61,
      description = "The authorities to trust there, as PEM. Default: the system's.")
  private @Nullable Path authorities;

  @Option(
      names = "--device-username",
      paramLabel = "NAME",
      order = 62,
      description =
          "Log in there, with the password in " + PASSWORD + " or --device-password-file.")
  private @Nullable String username;

  @Option(
      names = "--device-password-file",
      paramLabel = "FILE",
      order = 63,
      description = "A file whose first line is that password.")
  private @Nullable Path passwordFile;

  /** How to reach the devices. Another broker is never shown the fleet's password or key. */
  public LinkOptions options(ConnectionOptions fleet) throws IOException {
    if (username == null && passwordFile != null)
      throw new InputException(
          "--device-password-file", "there is no user name for it", "Add --device-username");
    if (broker == null && authorities == null && username == null) return fleet.options();
    if (broker == null)
      throw new InputException(
          BROKER,
          "a login or an authority is given for it, but no address",
          "Add " + BROKER + " URL");
    List<Address> addresses = ConnectionOptions.addresses(BROKER, List.of(broker));
    if (authorities != null && !addresses.get(0).encrypted())
      throw new InputException(
          BROKER, "an authority is given, but tcp:// does not use it", "Write ssl://");
    return fleet.options(
        BROKER,
        addresses,
        authorities == null ? null : Tls.context(authorities, null, null),
        username == null ? null : ConnectionOptions.login(username, passwordFile, PASSWORD));
  }
}
