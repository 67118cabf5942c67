package dev.formiga.fleet.broadcast;

/**
 * Where a run stood, which the broker retains so that a restarted broadcaster can resume.
 *
 * @param sequence that of the next frame
 * @param step that of the next frame
 * @param dueMillis when the next frame was due, by the sender's wall clock
 * @param period nanoseconds a step
 * @param digest the prefix by which frames name the controller
 * @param order the last of the operator's orders to be carried out, as text; empty if none
 */
public record Checkpoint(
    int run,
    int term,
    Phase phase,
    int sequence,
    long step,
    long dueMillis,
    long period,
    long digest,
    String order) {}
