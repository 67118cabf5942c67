package dev.formiga.fleet.source;

import dev.formiga.fleet.payload.Belief;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.space.Space;
import dev.formiga.runtime.wire.Frame;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes on a shared plant's state as read. Its variables may come in separate messages. */
final class StatePayloadSource implements PayloadSource {
  private final Space states;
  private final double[] given;
  private final double[] state;
  private final long[] times;

  StatePayloadSource(Space states) {
    this.states = states;
    this.given = new double[states.dimension()];
    this.state = new double[given.length];
    this.times = new long[given.length];
    Arrays.fill(state, Double.NaN);
  }

  @Override
  public boolean read(Reading reading) {
    if (!reading.locate(states, given)) return false;
    for (int i = 0; i < given.length; i++) {
      if (Double.isNaN(given[i])) continue;
      state[i] = states.wrap(i, given[i]); // A frame's floats could not hold many turns exactly.
      times[i] = reading.time();
    }
    return true;
  }

  @Override
  public boolean putPayload(long step, long staleBefore, Frame frame) {
    for (long time : times) {
      if (time < staleBefore) return false;
    }
    if (!states.contains(state)) return false;
    frame.putState(state);
    return true;
  }

  @Override
  public @Nullable Belief belief() {
    List<Belief.VariableEstimate> estimates = new ArrayList<>();
    for (int i = 0; i < state.length; i++) {
      if (Double.isNaN(state[i])) return null;
      estimates.add(
          new Belief.VariableEstimate(states.variables().get(i), state[i], 0, Double.NaN));
    }
    return new Belief(estimates);
  }
}
