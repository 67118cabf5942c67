package dev.formiga.runtime;

import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.FiniteSampler;
import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.Sampler;
import dev.formiga.runtime.law.Tilt;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Chooses actions by a controller. Devices and the simulator both decide here. It serves one thread
 * and allocates nothing.
 */
public final class Decider {
  private final Controller controller;
  private final Sampler sampler;
  private final @Nullable FiniteSampler finite;
  private final @Nullable Sampler nominal;
  private final double[] probabilities;

  /** A decider with its own scratch space. */
  public Decider(Controller controller) {
    this.controller = controller;
    FiniteLaw finiteLaw = controller.law().finite().orElse(null);
    this.finite = finiteLaw == null ? null : finiteLaw.sampler();
    this.sampler = finite == null ? controller.law().sampler() : finite;
    this.nominal =
        controller.safeAction() instanceof SafeAction.Nominal safe ? safe.law().sampler() : null;
    this.probabilities = new double[controller.tilt() == null ? 0 : controller.actions().size()];
  }

  /**
   * Draws the action for step {@code t} of a run, under the feedback {@code zeta} (0 for none).
   *
   * @return false if the run is over, or the law has no action for this state
   */
  public boolean decide(
      long t, double[] state, double zeta, RandomGenerator random, double[] action) {
    if (zeta == 0 || controller.tilt() == null) {
      int step = controller.schedule().lawStep(t);
      return step >= 0 && sampler.sample(step, state, random, action);
    }
    if (!probabilities(t, state, zeta, probabilities)) return false;
    controller
        .actions()
        .point(FixedPointCdf.pick(probabilities, FixedPointCdf.draw(random)), action, 0);
    return true;
  }

  /**
   * Writes the probabilities with which {@link #decide} draws each action. Returns false where that
   * method does, and also if the actions are continuous.
   */
  public boolean probabilities(long t, double[] state, double zeta, double[] out) {
    int step = controller.schedule().lawStep(t);
    if (step < 0 || !Double.isFinite(zeta)) return false;
    if (finite == null || !finite.probabilities(step, state, out)) return false;
    Tilt tilt = controller.tilt();
    if (tilt != null && zeta != 0) tilt.apply(step, controller.states().locate(state), zeta, out);
    return true;
  }

  /** Whether {@link #fallBack} looks at the state, which only some nominal laws do. */
  boolean fallBackNeedsState() {
    return controller.safeAction() instanceof SafeAction.Nominal safe
        && safe.law().dependsOnState();
  }

  /**
   * Writes the safe action for step {@code t}. A nominal law takes a state beyond a range as that
   * range's end, so a thermostat still cools a fridge that is far too warm.
   *
   * @return false if there is nothing to apply: no safe action, or a nominal one that needs a state
   *     and has none
   */
  public boolean fallBack(long t, double[] state, RandomGenerator random, double[] action) {
    if (controller.safeAction() instanceof SafeAction.Fixed fixed) {
      for (int i = 0; i < fixed.action().size(); i++) action[i] = fixed.action().get(i);
      return true;
    }
    if (nominal == null || !(controller.safeAction() instanceof SafeAction.Nominal safe))
      return false;
    int step = controller.schedule().lawStep(Math.max(0, t));
    if (step < 0 || safe.law().steps() == 1) step = safe.law().steps() - 1;
    return nominal.sampleNearest(step, state, random, action);
  }
}
