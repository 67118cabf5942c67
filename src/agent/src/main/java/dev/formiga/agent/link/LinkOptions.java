package dev.formiga.agent.link;

import dev.formiga.agent.transport.Address;
import dev.formiga.agent.transport.Topics;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a fleet.
 *
 * @param brokers tried in turn; they must carry each other's messages
 * @param tls whom to trust and what to show, or null for the system's authorities
 * @param insecure whether a plain connection may leave this machine
 * @param simulated whether it is the simulated fleet of that name, which shares no topic with the
 *     real one
 */
public record LinkOptions(
    String fleet,
    List<Address> brokers,
    @Nullable SSLContext tls,
    @Nullable Login login,
    boolean insecure,
    boolean simulated) {

  /** A user name, and perhaps a password, which is never shown. */
  public record Login(String username, @Nullable String password) {
    @Override
    public String toString() {
      return username;
    }
  }

  /**
   * Checks the fleet's name, and refuses an unencrypted connection to another machine unless {@code
   * insecure} is set.
   */
  public LinkOptions {
    Topics.prefix(fleet, simulated);
    brokers = List.copyOf(brokers);
    if (brokers.isEmpty()) throw new IllegalArgumentException("there is no broker");
    for (Address broker : brokers) {
      if (!broker.encrypted() && !broker.isLoopback() && !insecure) {
        throw new IllegalArgumentException(
            broker + " is not encrypted, so anyone on the way could drive the fleet");
      }
    }
  }

  /** Returns options for brokers on this machine, or with a certificate that the system trusts. */
  public static LinkOptions of(String fleet, String... urls) {
    return new LinkOptions(
        fleet, Arrays.stream(urls).map(Address::parse).toList(), null, null, false, false);
  }

  /** Returns a copy that uses other certificates, such as those of {@link Tls#context}. */
  public LinkOptions withTls(SSLContext context) {
    return new LinkOptions(fleet, brokers, context, login, insecure, simulated);
  }

  /** Returns a copy that logs in with a user name and password. */
  public LinkOptions withLogin(String username, String password) {
    return new LinkOptions(fleet, brokers, tls, new Login(username, password), insecure, simulated);
  }

  /**
   * Returns a copy for the simulated fleet of this name. Give it only to agents that move nothing
   * real.
   */
  public LinkOptions asSimulated() {
    return new LinkOptions(fleet, brokers, tls, login, insecure, true);
  }

  /** Returns the prefix of the fleet's MQTT topics. */
  public String prefix() {
    return Topics.prefix(fleet, simulated);
  }

  /**
   * The name that releases are signed for and that state is kept under: the fleet's, followed by
   * {@code .simulated} if it is simulated. No real fleet's name has a full stop.
   */
  public String qualifiedName() {
    return simulated ? fleet + ".simulated" : fleet;
  }
}
