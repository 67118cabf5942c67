package dev.formiga.simulator.log;

import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/**
 * One requirement, judged by a broadcaster's log.
 *
 * @param name the figure's name, or the user's own name for a condition
 * @param rule what it asks, as in "never level &lt; 1.5"
 * @param evidence a phrase for people, as in "0 of 96 steps"
 * @param time when a condition first held, or null if it is none or never held
 */
public record LogFinding(
    String name, String rule, Status status, String evidence, @Nullable OffsetDateTime time) {
  /** What the log shows of a requirement. */
  public enum Status {
    /** The run broke it. */
    BROKEN,
    /** It held at every step that the log has the readings for. */
    MET,
    /** The log lacks what it would take to judge it. */
    NOT_SHOWN
  }
}
