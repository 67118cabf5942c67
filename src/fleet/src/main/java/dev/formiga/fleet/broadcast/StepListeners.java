package dev.formiga.fleet.broadcast;

import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers each step's readings, and tells listeners of the step. With none, it does no work. */
final class StepListeners {

  private final List<Consumer<SentStep>> listeners = new ArrayList<>();

  private NewestReadings sinceLastFrame = new NewestReadings();

  void add(Consumer<SentStep> listener) {
    listeners.add(listener);
  }

  void read(Reading reading) {
    if (!listeners.isEmpty()) sinceLastFrame.add(reading);
  }

  /** Takes a frame, with the source that was asked for its payload if one was. */
  void sent(
      long micros,
      RunPhase phase,
      Controller controller,
      Frame frame,
      @Nullable PayloadSource source,
      long staleBefore) {
    if (listeners.isEmpty()) return;
    Map<String, Object> values = new HashMap<>();
    for (Reading reading : sinceLastFrame.oldestFirst()) {
      if (reading.time() >= staleBefore) values.putAll(reading.values());
    }
    sinceLastFrame = new NewestReadings();
    Frame copy = new Frame();
    copy.copyFrom(frame);
    SentStep step =
        new SentStep(
            micros,
            phase,
            controller,
            copy,
            new Reading(values, staleBefore),
            source == null ? null : source.belief(),
            source == null ? Double.NaN : source.lastReference());
    listeners.forEach(listener -> listener.accept(step));
  }
}
