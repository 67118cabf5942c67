package dev.formiga.fleet.source;

import dev.formiga.control.filter.Input;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import java.util.Arrays;
import java.util.Optional;

/** Works out the mean action that each of a run's frames is expected to give a shared plant. */
public final class FrameInput {
  private final Controller controller;
  private final ExpectedMeanAction meanAction;

  /** The state that the latest frame with a state carried. */
  private final double[] state;

  private Optional<Input> last = Optional.empty();

  /** Prepares to read frames that name this controller. */
  public FrameInput(Controller controller) {
    this.controller = controller;
    meanAction = new ExpectedMeanAction(controller);
    state = new double[controller.states().dimension()];
  }

  /** Whether the frame carries a state at which the law has no action, so that agents go safe. */
  public boolean leavesNoAction(Frame frame) {
    if (frame.kind() != Frame.Kind.STATE) return false;
    Arrays.setAll(state, frame::value);
    return meanAction.underLaw(lawStep(frame), state).isEmpty();
  }

  private int lawStep(Frame frame) {
    return Math.max(0, controller.schedule().lawStep(frame.step()));
  }

  /** Takes the next frame. The result is empty while nothing shows what the agents do. */
  public Optional<Input> after(Frame frame) {
    int t = lawStep(frame);
    Optional<Input> expected = Optional.empty();
    if (frame.kind() == Frame.Kind.LAW) {
      double[] law = new double[controller.actions().size()];
      Arrays.setAll(law, frame::probability);
      expected = meanAction.underProbabilities(law);
    } else if (frame.kind() == Frame.Kind.STATE) {
      Arrays.setAll(state, frame::value);
      expected = meanAction.underLaw(t, state);
    }
    last = expected.or(() -> meanAction.underSafeAction(t, state)).or(() -> last);
    return last;
  }
}
