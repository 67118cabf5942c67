package dev.formiga.agent.status;

import dev.formiga.agent.Agents;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.wire.Frame;
import java.util.HexFormat;
import java.util.Map;

/**
 * What the agents on one connection are doing.
 *
 * @param agents how many there are; 0 for a broadcaster
 * @param safe how many of them are not following the law
 * @param controller the digest of the controller in use, or its first 16 digits where frames carry
 *     the law; empty for none
 * @param frameAge milliseconds since the last fresh frame, or −1 before the first
 * @param missed the steps that brought no frame
 * @param agentClass the agents' class, or empty if they have none
 * @param devices how many of a gateway's devices are in each condition; empty for other agents
 */
public record Vitals(
    int agents,
    int safe,
    String controller,
    long frameAge,
    long missed,
    String agentClass,
    Map<String, Long> devices) {

  /** The vitals of agents that have no class, and serve no gateway's devices. */
  public Vitals(int agents, int safe, String controller, long frameAge, long missed) {
    this(agents, safe, controller, frameAge, missed, "", Map.of());
  }

  /** Returns a copy with a gateway's counts. */
  public Vitals withDevices(Map<String, Long> counts) {
    return new Vitals(agents, safe, controller, frameAge, missed, agentClass, counts);
  }

  /** Returns the current vitals of a group of agents. */
  public static Vitals of(Agents agents) {
    return of(agents.receiver(), agents.size(), agents.safe());
  }

  /** Returns the current vitals of the agents that share a receiver. */
  public static Vitals of(Receiver receiver, int agents, int safe) {
    String digest;
    synchronized (receiver) { // The lock keeps the controller from changing meanwhile.
      Controller controller = receiver.controller();
      digest = controller == null ? "" : controller.digest();
      if (controller != null && Frame.prefix(digest) != receiver.digest()) {
        digest = HexFormat.of().toHexDigits(receiver.digest());
      }
    }
    long age = Math.floorDiv(receiver.frameAge(), 1_000_000L);
    return new Vitals(
        agents, safe, digest, age, receiver.missed(), receiver.agentClass(), Map.of());
  }
}
