package dev.formiga.fleet.dashboard;

import dev.formiga.agent.transport.Transport;
import dev.formiga.fleet.broadcast.RunPhase;
import dev.formiga.runtime.wire.Frame;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides what the banner says at one moment. It is green only if frames are acted on, the
 * broadcaster answers, the agents have been counted since, and nothing is wrong.
 *
 * @param bulletin the leader's latest, or null if it has not answered lately
 * @param bulletinAge the seconds since that came
 * @param silence for how many nanoseconds the broadcaster has been asked in vain
 */
record Banner(
    HeardFrames frames,
    RollCallReview roll,
    @Nullable Bulletin bulletin,
    double bulletinAge,
    long silence,
    long now) {
  /** A broadcaster that has not answered for this many nanoseconds is taken to be gone. */
  static final long PATIENCE = 3_000_000_000L;

  private static final String SAFE = "Agents take the safe action";

  /** The one line of a page that is not connected to the broker. */
  static Alert of(Transport.Outage outage) {
    return outage.loginRefused()
        ? Alert.bad(
            "Login refused",
            "The broker answers, but refuses the login. Check the user name and the password. "
                + Phrases.sentence(outage.reason()))
        : Alert.bad(
            "No broker",
            Phrases.sentence(outage.reason())
                + " Nothing is known of the fleet until watch connects, and it keeps trying.");
  }

  /** The state of the run and all that is wrong, with the line that matters most first. */
  List<Alert> lines(List<Alert> others) {
    List<Alert> faults = new ArrayList<>();
    if (bulletin != null) faults.addAll(bulletin.alerts());
    Alert state = state(faults);
    int causes = faults.size();
    faults.addAll(roll.alerts(frames, now));
    faults.addAll(others);
    List<Alert> lines = new ArrayList<>(faults);
    // What is wrong with the readings says more than that there is nothing to act on.
    lines.add(isBlind() ? causes : 0, state);
    // A run that is not under way stays the headline beside mere warnings.
    boolean outranksWarnings = !frames.isActing(now) && state.severity() != Alert.Severity.BAD;
    lines.sort(
        Comparator.comparing(
            line ->
                outranksWarnings && line.equals(state) ? Alert.Severity.WARN : line.severity()));
    return lines;
  }

  private boolean isBlind() {
    return frames.any
        && !frames.isLate(now)
        && frames.frame.kind() == Frame.Kind.BLIND
        && phase() == RunPhase.RUNNING;
  }

  /** The state of the run. It adds any fault of the broadcaster that the state does not mention. */
  private Alert state(List<Alert> faults) {
    if (bulletin == null) {
      // A broadcaster that has just started sends its first frame before its first bulletin.
      if (silence < PATIENCE || (frames.any && now - frames.senderSince < PATIENCE))
        return Alert.neutral("Connecting…", "Asking the broadcaster.");
      boolean stillSends =
          frames.any && !frames.isLate(now) && silence - (now - frames.time) >= PATIENCE;
      if (!stillSends) return noBroadcaster();
      faults.add(
          Alert.warn(
              "The readings cannot be checked",
              "Frames arrive, but their broadcaster sends no bulletin that watch can read. Check that it runs this version of Formiga, and that the broker lets both use the bulletin topics."));
    }
    if (frames.isLate(now))
      return Alert.bad(
          "No frames",
          "The last one came "
              + Phrases.duration((now - frames.time) / 1e9)
              + " ago. "
              + SAFE
              + ". Check the broadcaster and its link.");
    String problem = bulletin == null ? "" : Phrases.sentence(bulletin.problem());
    RunPhase phase = phase();
    boolean explains = phase == RunPhase.WAITING || phase == RunPhase.FINISHED || isBlind();
    if (!problem.isEmpty() && !explains)
      faults.add(Alert.warn("The broadcaster has a problem", problem));
    return switch (phase) {
      case STOPPED ->
          Alert.bad("Stopped", "The run was stopped. " + SAFE + " until formiga start.");
      case PAUSED ->
          Alert.warn("Paused", "The operator paused the run. " + SAFE + " until formiga start.");
      case FINISHED ->
          Alert.neutral(
              "Finished", ("The run is past its last step. " + SAFE + ". " + problem).strip());
      case WAITING -> waiting(problem);
      case RUNNING -> running(problem);
    };
  }

  /**
   * An order to start changes the broadcaster's phase up to a period before the next frame shows
   * it. A bulletin that was written before the newest frame may be out of date, so the frame then
   * wins.
   */
  private RunPhase phase() {
    if (bulletin == null) return RunPhase.of(frames.frame.kind());
    byte[] sent = bulletin.lastFrame().message();
    boolean newer = !frames.any || sent.length == 0 || frames.isNewest(sent);
    return newer ? bulletin.phase() : RunPhase.of(frames.frame.kind());
  }

  private Alert noBroadcaster() {
    String detail = "None has answered for " + Phrases.duration(silence / 1e9) + ". ";
    AgentCount count = roll.count();
    boolean standby =
        count != null && count.broadcasters() > 0 && now - count.began() < silence - PATIENCE / 3;
    if (standby)
      return Alert.bad(
          "No broadcaster leads",
          "One stands by, and takes over when a frame is overdue. If none comes, check the broker's access rules.");
    return Alert.bad(
        "No broadcaster",
        detail
            + "Check that one runs for this fleet."
            + (frames.isActing(now)
                ? " Agents keep their last action until they have missed three frames."
                : ""));
  }

  private Alert waiting(String problem) {
    if (!problem.isEmpty()) return Alert.warn("Waiting", problem + " " + SAFE + ".");
    if (!frames.any || frames.frame.kind() != Frame.Kind.WAITING) return starting();
    boolean hasRead =
        bulletin != null
            && Double.isFinite(bulletin.figures().getOrDefault("readingAge", Double.NaN));
    return Alert.warn(
        hasRead ? "Waiting to begin" : "Waiting for a reading",
        "The run begins with the first frame that has a fresh reading to act on." + nextFrame());
  }

  private Alert running(String problem) {
    if (isBlind()) {
      String cause =
          problem.isEmpty()
              ? "The last frame had no fresh reading within the law's range."
              : problem;
      return Alert.bad("Nothing to act on", cause + " " + SAFE + "." + nextFrame());
    }
    if (!frames.isActing(now)) return starting();
    String rate = "One frame every " + Phrases.duration(frames.frame.period() / 1e9) + ".";
    return roll.isCurrent(frames)
        ? new Alert(Alert.Severity.GOOD, "Running", rate + nextFrame())
        : Alert.neutral("Running", rate + " A roll call will show whether the agents follow.");
  }

  private Alert starting() {
    return Alert.neutral("Starting", SAFE + " until the next frame." + nextFrame());
  }

  /** A sentence on when the next frame is due, unless the fleet is too fast for that to matter. */
  private String nextFrame() {
    if (bulletin == null) return "";
    double wait = bulletin.lastFrame().next() - bulletin.time() - bulletinAge;
    boolean slow = frames.any ? frames.frame.period() > PATIENCE : wait > 1;
    return slow
        ? " The next frame is due in " + Phrases.duration(Math.max(1, Math.ceil(wait))) + "."
        : "";
  }
}
