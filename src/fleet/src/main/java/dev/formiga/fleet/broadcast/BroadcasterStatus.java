package dev.formiga.fleet.broadcast;

import dev.formiga.fleet.payload.Belief;
import dev.formiga.runtime.Controller;
import org.jspecify.annotations.Nullable;

/**
 * A broadcaster at one moment.
 *
 * @param leading whether it is the one that sends
 * @param blind whether its last frame was of a run that had nothing to act on
 * @param problem what is wrong, in words, or null if nothing is or a fresh reading is all it lacks
 * @param step the step of the next frame
 * @param period nanoseconds a step
 * @param frames how many it has sent
 * @param overruns ticks that it passed over while leading, because it was too late for them
 * @param takeovers how often it has begun to lead
 * @param readings how many readings were usable
 * @param malformed readings and reference values that were skipped
 * @param readingAge nanoseconds since the last usable reading, or −1 before the first
 */
public record BroadcasterStatus(
    Controller controller,
    boolean connected,
    boolean leading,
    RunPhase phase,
    boolean blind,
    @Nullable String problem,
    long step,
    long period,
    long frames,
    long overruns,
    long takeovers,
    long readings,
    long malformed,
    long readingAge,
    @Nullable Belief belief) {}
