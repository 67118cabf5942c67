package dev.formiga.runtime;

import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.FiniteSampler;
import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.FreeActions;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.law.Sampler;
import dev.formiga.runtime.law.TableLaw;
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
  private final @Nullable TableLaw table;
  private final @Nullable Law nominalLaw;
  private final @Nullable Sampler nominalSampler;
  private final @Nullable TableLaw nominalTable;
  private final double[] probabilities;
  private final int[] units;

  /** The index of the action that is named {@code stay}, or −1 if there is none. */
  private final int stay;

  /** A decider with its own scratch space. */
  public Decider(Controller controller) {
    this.controller = controller;
    FiniteLaw finiteLaw = controller.law().finite().orElse(null);
    this.finite = finiteLaw == null ? null : finiteLaw.sampler();
    this.sampler = finite == null ? controller.law().sampler() : finite;
    this.table = controller.law().storedTable().orElse(null);
    this.nominalLaw =
        controller.safeAction() instanceof SafeAction.Nominal safe ? safe.law() : null;
    this.nominalSampler = nominalLaw == null ? null : nominalLaw.sampler();
    this.nominalTable = nominalLaw == null ? null : nominalLaw.storedTable().orElse(null);
    this.probabilities = new double[controller.actions().size()];
    this.units = new int[probabilities.length];
    this.stay = controller.actions().indexOf("stay");
  }

  /**
   * Draws the action for step {@code t} of a run, under the feedback {@code zeta} (0 for none).
   *
   * @return false if the run is over, or the law has no action for this state
   */
  public boolean decide(
      long t, double[] state, double zeta, RandomGenerator random, double[] action) {
    Tilt tilt = controller.tilt();
    if (zeta == 0 || tilt == null) {
      int step = controller.schedule().lawStep(t);
      return step >= 0 && sampler.sample(step, state, random, action);
    }
    if (sampler instanceof GaussianLaw.GaussianSampler normal) {
      int step = controller.schedule().lawStep(t);
      if (step < 0 || !Double.isFinite(zeta) || !normal.mean(step, state, action)) return false;
      for (int i = 0; i < controller.actions().dimension(); i++)
        action[i] += tilt.shift(step, i, zeta);
      return normal.drawAbout(step, random, action);
    }

    if (!probabilities(t, state, zeta, probabilities)) return false;
    controller
        .actions()
        .point(FixedPointCdf.pick(probabilities, FixedPointCdf.draw(random)), action, 0);
    return true;
  }

  /**
   * Draws among the actions that are not blocked, in the law's proportions. If none of them has
   * weight, the action is {@code stay}.
   *
   * @param blocked an entry for each action, by its index
   * @return false if the run is over, if the law has no action for this state, if no free action
   *     has weight and the agent cannot stay, or if the actions are continuous and one is blocked
   */
  public boolean decide(
      long t,
      double[] state,
      double zeta,
      boolean[] blocked,
      RandomGenerator random,
      double[] action) {
    if (!anyBlocked(blocked)) return decide(t, state, zeta, random, action);
    int step = controller.schedule().lawStep(t);
    Tilt tilt = zeta == 0 ? null : controller.tilt();
    if (step >= 0 && tilt == null && table != null)
      return drawFree(table, step, table.states().locate(state), blocked, random, action);
    if (!Double.isFinite(zeta) || !probabilities(t, state, 0, probabilities)) return false;
    FreeActions.toUnits(probabilities, units, 0);
    if (tilt != null && FreeActions.total(units, 0, blocked) > 0) {
      // Tilting the free actions alone keeps them from being rounded away beside a blocked one.
      for (int u = 0; u < blocked.length; u++) probabilities[u] = blocked[u] ? 0 : units[u];
      tilt.apply(step, controller.states().locate(state), zeta, probabilities);
      FreeActions.toUnits(probabilities, units, 0);
    }
    return pickFree(blocked, FixedPointCdf.draw(random), action);
  }

  /**
   * Why {@link #decide} gave no action for a state: the run is over, the state is incomplete, out
   * of range or far from the path, or the actions are blocked.
   */
  public SafeReason reasonForNoAction(long t, double[] state) {
    int step = controller.schedule().lawStep(t);
    if (step < 0) return SafeReason.FINISHED;
    for (double value : state) {
      if (Double.isNaN(value)) return SafeReason.NO_STATE;
    }
    if (controller.law().isFarFromPath(step, state)) return SafeReason.FAR_FROM_PATH;
    return probabilities(t, state, 0, probabilities)
        ? SafeReason.BLOCKED
        : SafeReason.STATE_OUT_OF_RANGE;
  }

  private boolean drawFree(
      TableLaw law,
      int step,
      int state,
      boolean[] blocked,
      RandomGenerator random,
      double[] action) {
    if (state < 0) return false;
    int draw = FixedPointCdf.draw(random);
    if (law.pick(step, state, draw) < 0) return false;
    for (int u = 0; u < units.length; u++)
      units[u] = FixedPointCdf.quantize(law.probability(step, state, u));
    return pickFree(blocked, draw, action);
  }

  private boolean pickFree(boolean[] blocked, int draw, double[] action) {
    int picked = FreeActions.pick(units, 0, blocked, draw);
    if (picked < 0 && stay >= 0 && !blocked[stay]) picked = stay;
    if (picked >= 0) controller.actions().point(picked, action, 0);
    return picked >= 0;
  }

  private boolean anyBlocked(boolean[] blocked) {
    if (blocked.length != controller.actions().size())
      throw new IllegalArgumentException("blocked needs one entry for each action");
    for (boolean one : blocked) {
      if (one) return true;
    }
    return false;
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
    return nominalLaw != null && nominalLaw.dependsOnState();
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
    if (nominalLaw == null || nominalSampler == null) return false;
    return nominalSampler.sampleNearest(nominalStep(nominalLaw, t), state, random, action);
  }

  /**
   * Writes the safe action for step {@code t}. A nominal law that reads the state draws among the
   * actions that are not blocked. Any other safe action is taken without looking.
   */
  public boolean fallBack(
      long t, double[] state, boolean[] blocked, RandomGenerator random, double[] action) {
    TableLaw law = nominalTable;
    if (law == null || !law.dependsOnState() || !anyBlocked(blocked))
      return fallBack(t, state, random, action);
    return drawFree(law, nominalStep(law, t), law.states().nearest(state), blocked, random, action);
  }

  private int nominalStep(Law law, long t) {
    int step = controller.schedule().lawStep(Math.max(0, t));
    return step < 0 || law.steps() == 1 ? law.steps() - 1 : step;
  }
}
