package dev.formiga.cli.fleet;

import dev.formiga.cli.output.Output;
import dev.formiga.control.feedback.Concern;
import dev.formiga.fleet.broadcast.BroadcasterStatus;
import dev.formiga.fleet.broadcast.RunPhase;
import dev.formiga.fleet.payload.Belief;
import java.util.LinkedHashMap;
import java.util.Map;

/** Tells whoever runs a broadcaster what it is doing, each time that changes. */
final class StatusLogger {
  private final Output print;
  private String lastLogged = "";
  private long malformed;
  private long overruns;

  StatusLogger(Output print) {
    this.print = print;
  }

  void logChanges(BroadcasterStatus status) {
    String now = describe(status);
    if (!now.isEmpty() && !now.equals(lastLogged)) print.warn("step " + status.step() + ": " + now);
    lastLogged = now;
    // A count is logged only when it has grown tenfold, so that a broken sensor cannot fill a log.
    if (status.malformed() > 10 * malformed) {
      malformed = status.malformed();
      print.warn(
          "Malformed readings skipped: "
              + malformed
              + ". Each is a JSON object with the scenario's names.");
    }
    if (status.overruns() > 10 * overruns) {
      overruns = status.overruns();
      print.warn("Steps skipped for want of time: " + overruns + ".");
    }
  }

  void printTotals(BroadcasterStatus status) {
    Map<String, Object> result = new LinkedHashMap<>();
    result.put("step", status.step());
    result.put("frames", status.frames());
    result.put("overruns", status.overruns());
    result.put("readings", status.readings());
    result.put("malformed", status.malformed());
    print.json(result);
    print.line(
        "%d frames, %d overruns, %d readings, %d malformed",
        status.frames(), status.overruns(), status.readings(), status.malformed());
  }

  private static String describe(BroadcasterStatus status) {
    if (!status.connected()) return ""; // The link logs the reason itself.
    String activity = activity(status);
    Concern concern = Belief.concernOf(status.belief());
    if (concern != null
        && status.leading()
        && status.phase() == RunPhase.RUNNING
        && !status.blind())
      activity += " Warning: " + concern.what() + ". " + concern.advice() + ".";
    return status.problem() == null ? activity : activity + " Problem: " + status.problem() + ".";
  }

  private static String activity(BroadcasterStatus status) {
    if (!status.leading()) return "standing by.";
    boolean idle = status.blind() || status.phase() == RunPhase.WAITING;
    if (idle && status.problem() != null) return "agents are safe.";
    return switch (status.phase()) {
      case WAITING -> "waiting for a first reading.";
      case RUNNING ->
          status.blind()
              ? "no fresh reading within the law's range, so agents are safe."
              : "broadcasting.";
      case PAUSED -> "paused. `formiga start` resumes.";
      case STOPPED -> "stopped. `formiga start` begins a new run.";
      case FINISHED -> "the run is over. `formiga start` begins a new one.";
    };
  }
}
