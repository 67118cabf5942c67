package dev.formiga.fleet.source;

import dev.formiga.control.filter.Filter;
import dev.formiga.control.filter.Input;
import dev.formiga.fleet.payload.Belief;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Filters every step, and feeds the filter the mean action that it expects the frame to cause. */
final class FilteredPayloadSource implements PayloadSource {
  private final Tracker tracker;
  private final Controller controller;
  private final @Nullable BeliefLaw beliefLaw;
  private final ExpectedMeanAction meanAction;
  private final double[] state;
  private final double[] law;
  private Input action;

  FilteredPayloadSource(Tracker tracker, Controller controller, @Nullable BeliefLaw beliefLaw) {
    this.tracker = tracker;
    this.controller = controller;
    this.beliefLaw = beliefLaw;
    meanAction = new ExpectedMeanAction(controller);
    state = new double[controller.states().dimension()];
    law = new double[controller.actions().size()];
    action =
        Input.known(
            law.length > 0
                ? controller.actions().point(0)
                : new double[controller.actions().dimension()]);
  }

  @Override
  public boolean read(Reading reading) {
    return tracker.read(reading);
  }

  @Override
  public void continueFrom(PayloadSource previous) {
    if (previous instanceof FilteredPayloadSource other)
      tracker.continueFrom(other.tracker, other.action);
  }

  @Override
  public void interrupt() {
    tracker.interrupt();
  }

  @Override
  public boolean putPayload(long step, long staleBefore, Frame frame) {
    int t = controller.schedule().lawStep(step);
    Filter belief = tracker.advance(step, action, staleBefore);
    Optional<Input> expected = belief == null ? Optional.empty() : act(t, belief, frame);
    action = expected.or(() -> meanAction.underSafeAction(t, state)).orElse(action);
    // Agents that are sent a state far from the path go safe by themselves, and can say why.
    return expected.isPresent() || (belief != null && controller.law().isFarFromPath(t, state));
  }

  private Optional<Input> act(int t, Filter belief, Frame frame) {
    tracker.estimate(belief, state);
    if (!controller.states().contains(state)) return Optional.empty();
    if (beliefLaw != null
        && beliefLaw.choose(t, new GridBelief(belief, controller.states()), law)) {
      frame.putLaw(law);
      return meanAction.underProbabilities(law);
    }
    frame.putState(state);
    return meanAction.underLaw(t, state);
  }

  @Override
  public @Nullable Belief belief() {
    return tracker.display(state);
  }
}
