package dev.formiga.fleet.source;

import dev.formiga.fleet.payload.Belief;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Decider;
import dev.formiga.runtime.wire.Frame;
import org.jspecify.annotations.Nullable;

/** Replaces the state that another payload source sends by the law at that state. */
final class LawPayloadSource implements PayloadSource {
  private final PayloadSource inner;
  private final Decider decider;
  private final double[] state;
  private final double[] probabilities;

  LawPayloadSource(PayloadSource inner, Controller controller) {
    this.inner = inner;
    this.decider = new Decider(controller);
    this.state = new double[controller.states().dimension()];
    this.probabilities = new double[controller.actions().size()];
  }

  @Override
  public boolean read(Reading reading) {
    return inner.read(reading);
  }

  @Override
  public void continueFrom(PayloadSource previous) {
    if (previous instanceof LawPayloadSource other) inner.continueFrom(other.inner);
  }

  @Override
  public void interrupt() {
    inner.interrupt();
  }

  @Override
  public boolean putPayload(long step, long staleBefore, Frame frame) {
    if (!inner.putPayload(step, staleBefore, frame)) return false;
    if (frame.kind() != Frame.Kind.STATE) return true;
    for (int i = 0; i < state.length; i++) state[i] = frame.value(i);
    if (!decider.probabilities(step, state, 0, probabilities)) return false;
    frame.putLaw(probabilities);
    return true;
  }

  @Override
  public @Nullable String problem() {
    return inner.problem();
  }

  @Override
  public @Nullable Belief belief() {
    return inner.belief();
  }
}
