package dev.formiga.agent.release;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a process has come with its releases. A number is 0, and a text empty, for none.
 *
 * @param keys the ids of the keys that it trusts
 * @param release the number of the newest release that it has accepted
 * @param holds the digest of that release's controller, once it is ready to run
 * @param fetched the percentage that it has of the file that it is fetching, or −1
 * @param tried the number of the last trial that it passed
 * @param refused the number of the last release or trial that it could not take
 * @param problem why not, or what holds up the fetch
 * @param heard the highest number of any release that it has heard; it ignores every lower one
 */
public record UpdateStatus(
    List<String> keys,
    long release,
    String holds,
    int fetched,
    long tried,
    long refused,
    String problem,
    long heard) {
  /** The status of a process that trusts no key. */
  public static final UpdateStatus NONE = new UpdateStatus(List.of(), 0, "", -1, 0, 0, "", 0);

  /** Copies the ids. */
  public UpdateStatus {
    keys = List.copyOf(keys);
  }

  /**
   * Returns the status of a process that will not run the release that it accepted, for the given
   * cause. If it has refused a later trial, it still reports that refusal.
   */
  public UpdateStatus refusing(String cause) {
    String why = refused > release ? problem : refusal(release, cause);
    return new UpdateStatus(
        keys, release, "", fetched, tried, Math.max(refused, release), why, heard);
  }

  /** Returns a copy with the given problem, unless that is null or this status already has one. */
  public UpdateStatus orProblem(@Nullable String other) {
    if (other == null || !problem.isEmpty()) return this;
    return new UpdateStatus(keys, release, holds, fetched, tried, refused, other, heard);
  }

  static String refusal(long number, String cause) {
    return "release " + number + " cannot run here: " + cause;
  }
}
