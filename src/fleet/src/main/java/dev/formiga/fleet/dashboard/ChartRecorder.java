package dev.formiga.fleet.dashboard;

import dev.formiga.fleet.dashboard.History.Keep;
import dev.formiga.fleet.dashboard.History.Line;
import dev.formiga.runtime.wire.Frame;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts in the history what is known at each moment, so that what is not known leaves a gap. */
final class ChartRecorder {
  /** Bulletins and moments come at nearly the same rate, so a line is held over a few moments. */
  private static final int MOMENTS_HELD = 4;

  /**
   * A reading that is older than this many seconds when it is first seen has no place on a chart.
   */
  private static final double RECENT = 2;

  private static final String FLEET = "fleet";

  private final History history = new History();
  private final Map<Line, Double> newReadings = new HashMap<>();
  private List<WatchedValue> values = List.of();
  private @Nullable Bulletin last;
  private int momentsLeft;

  void onBulletin(Bulletin bulletin) {
    Bulletin before = momentsLeft > 0 ? last : null;
    for (WatchedValue value : bulletin.values()) {
      boolean isNew =
          before == null
              ? bulletin.time() - value.readAt() < RECENT
              : before.values().stream()
                  .noneMatch(
                      old -> old.name().equals(value.name()) && old.readAt() == value.readAt());
      if (!isNew) continue;
      newReadings.merge(
          new Line(chart(value), "readingLow", Keep.LEAST), value.reading(), Math::min);
      newReadings.merge(
          new Line(chart(value), "readingHigh", Keep.GREATEST), value.reading(), Math::max);
    }
    last = bulletin;
    // A run that is over has no lines, and the charts of its past stay.
    if (!bulletin.values().isEmpty()) values = bulletin.values();
    momentsLeft = MOMENTS_HELD;
  }

  void record(long now, HeardFrames frames, RollCallReview roll) {
    Map<Line, Double> moment = new HashMap<>(newReadings);
    newReadings.clear();
    if (momentsLeft > 0 && last != null) {
      momentsLeft--;
      for (WatchedValue value : last.values())
        value
            .lines()
            .forEach((name, number) -> moment.put(new Line(chart(value), name, Keep.LAST), number));
    }
    if (frames.any) {
      history.period(frames.frame.period() / 1e9);
      moment.put(new Line(FLEET, "wait", Keep.GREATEST), frames.takeLongestWait(now));
      moment.put(new Line(FLEET, "period", Keep.LAST), frames.frame.period() / 1e9);
      moment.put(new Line(FLEET, "idle", Keep.GREATEST), frames.isActing(now) ? 0.0 : 1.0);
      if (frames.isActing(now) && frames.frame.kind() == Frame.Kind.TILT)
        moment.put(new Line(FLEET, "zeta", Keep.LAST), frames.frame.zeta());
    }
    AgentCount count = roll.count();
    if (count != null) {
      moment.put(new Line(FLEET, "alive", Keep.LEAST), (double) count.ofClass("").alive());
      if (roll.isCurrent(frames))
        moment.put(new Line(FLEET, "safe", Keep.GREATEST), (double) count.ofClass("").safe());
    }
    history.add(now / 1e9, moment);
  }

  /** The history, and which charts the plant has. */
  Map<String, Object> data(long now) {
    return Map.of(
        "history", history.data(now / 1e9),
        "values",
            values.stream()
                .map(
                    value ->
                        Map.of(
                            "chart",
                            chart(value),
                            "name",
                            value.name(),
                            "unit",
                            value.unit(),
                            "names",
                            value.names()))
                .toList());
  }

  /** A release may turn a mean into a total, and the two must not share a line. */
  private static String chart(WatchedValue value) {
    return value.name() + "/" + value.unit();
  }
}
