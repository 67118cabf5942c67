package dev.formiga.fleet.planner;

import dev.formiga.control.replan.FleetReport;
import dev.formiga.fleet.broadcast.Checkpoint;
import dev.formiga.fleet.broadcast.RunPhase;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.gate.FrameGate;
import dev.formiga.runtime.wire.Frame;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What a planner hears of its fleet: where the run stands, in which steps the agents were safe, the
 * meter's latest totals, and a shared plant's state. Any thread may call it.
 */
final class FleetObserver {
  private static final int MAX_GAPS = 100;
  private static final int MAX_READING_NAMES = 256;

  /** Frames say where the run is for at least this many nanoseconds, however short the period. */
  private static final long MIN_TIMEOUT = 1_000_000_000;

  /**
   * The run, as it was last heard of.
   *
   * @param digest the prefix by which frames name its controller
   * @param namedAt when they first named that controller
   */
  record Run(int id, RunPhase phase, long digest, long namedAt, StepClock clock) {
    /** Whether a broadcaster is still sending. */
    boolean isHeard(long now) {
      return now - clock.begins() < Math.max(MIN_TIMEOUT, FrameGate.defaultTimeout(clock.period()));
    }
  }

  private record Total(double value, long time) {}

  private final LongSupplier clock;
  private final LongSupplier wallMillis;
  private final Frame frame = new Frame();
  private final Deque<FleetReport.Gap> gaps = new ArrayDeque<>();

  /** The latest value under each name, with the newest last. */
  private final Map<String, Total> totals = new LinkedHashMap<>();

  private @Nullable Run run;
  private Optional<FleetReport.Estimate> estimate = Optional.empty();
  private boolean heardFrame;
  private boolean acting;
  private boolean blind;

  /** The step after the last one that agents were asked to act on. */
  private long safeFrom;

  FleetObserver(LongSupplier clock, LongSupplier wallMillis) {
    this.clock = clock;
    this.wallMillis = wallMillis;
  }

  /** Takes a message from the frame topic that was not retained. */
  synchronized void onFrame(byte[] message) {
    if (!frame.decode(message)) return;
    heardFrame = true;
    blind = frame.kind() == Frame.Kind.BLIND;
    estimate = FleetReport.Estimate.of(frame);
    StepClock steps = new StepClock(frame.step(), clock.getAsLong(), frame.period());
    observe(frame.run(), RunPhase.of(frame.kind()), frame.digest(), steps, !frame.kind().isIdle());
  }

  /** Takes a checkpoint. It serves until the first frame, which may be an hour away. */
  synchronized void onCheckpoint(byte[] message) {
    Checkpoint saved = Checkpoint.decode(message);
    if (saved == null || heardFrame) return;
    long due = clock.getAsLong() + 1_000_000 * (saved.dueMillis() - wallMillis.getAsLong());
    StepClock steps = new StepClock(saved.step() - 1, due - saved.period(), saved.period());
    observe(saved.run(), saved.phase(), saved.digest(), steps, saved.phase() == RunPhase.RUNNING);
  }

  private void observe(int id, RunPhase phase, long digest, StepClock steps, boolean acts) {
    long step = steps.step();
    if (run == null || step < run.clock.step()) {
      gaps.clear();
      safeFrom = step;
    }
    // A single frame that is missing here has probably reached the agents.
    if (acts && step > safeFrom + (acting ? 1 : 0)) {
      if (gaps.size() == MAX_GAPS) gaps.removeFirst();
      gaps.add(new FleetReport.Gap(safeFrom, step));
    }
    if (acts) safeFrom = step + 1;
    acting = acts;
    long namedAt = run != null && run.digest == digest ? run.namedAt : clock.getAsLong();
    run = new Run(id, phase, digest, namedAt, steps);
  }

  /** Takes a message from the sensor topic that was not retained. */
  void onReading(byte[] message) {
    Reading reading = Reading.parse(message, clock.getAsLong());
    if (reading == null) return;
    double age = reading.secondsOld(wallMillis.getAsLong());
    synchronized (this) {
      if (run == null || !(1e9 * Math.abs(age) <= staleAfter(run))) return;
      for (String name : reading.values().keySet()) {
        if (Double.isNaN(reading.number(name))) continue;
        totals.remove(name);
        totals.put(name, new Total(reading.number(name), reading.time()));
        if (totals.size() > MAX_READING_NAMES) totals.remove(totals.keySet().iterator().next());
      }
    }
  }

  private static long staleAfter(Run run) {
    return FrameGate.defaultTimeout(run.clock.period());
  }

  /** The run, if anything has been heard of one. */
  synchronized Optional<Run> run() {
    return Optional.ofNullable(run);
  }

  /**
   * The fleet as it is now. As for feedback, the latest readings stand for the next step. They are
   * left out while the broadcaster does not trust them. A fleet that is safe is taken to stay so.
   */
  synchronized FleetReport report() {
    Run heard = run;
    if (heard == null) return FleetReport.NONE;
    long now = clock.getAsLong();
    Map<String, Double> fresh = new HashMap<>();
    totals.forEach(
        (name, total) -> {
          if (!blind && now - total.time <= staleAfter(heard)) fresh.put(name, total.value);
        });
    List<FleetReport.Gap> all = new ArrayList<>(gaps);
    if (!acting || !heard.isHeard(now)) all.add(new FleetReport.Gap(safeFrom, Long.MAX_VALUE));
    return new FleetReport(heard.clock.stepAt(now) + 1, fresh, List.of(), all, estimate);
  }
}
