package dev.formiga.simulator.result;

/**
 * A fault on the time axis.
 *
 * @param kind its key in {@code simulation.faults}, such as {@code outage}, or {@link #EVENT}
 * @param description a phrase for people, such as "20% of frames lost"
 * @param first the first step that it affects
 * @param last the last step that it affects
 */
public record FaultInterval(String kind, String description, int first, int last) {
  /** The kind of an event of the simulation, and of its replanning. */
  public static final String EVENT = "event";
}
