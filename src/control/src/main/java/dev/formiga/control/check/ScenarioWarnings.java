package dev.formiga.control.check;

import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.GridError;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.space.Axis;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What is legal in a scenario but will probably disappoint. Each warning is a sentence with its
 * place and its fix.
 */
public final class ScenarioWarnings {
  /** On a grid whose points are a step apart, a variable's next value has about 20 weights. */
  private static final double KERNEL_BYTES_PER_PAIR = 200;

  private ScenarioWarnings() {}

  /** The warnings for a scenario whose controller already exists. None is about designing it. */
  public static List<String> onModel(Scenario scenario) {
    if (scenario.isMixed())
      return scenario.classes().stream()
          .flatMap(each -> onModel(each.scenario()).stream())
          .distinct()
          .toList();
    if (!(scenario.plant() instanceof FinitePlant) || !Memory.fits(MemoryEstimate.bytes(scenario)))
      return List.of();
    return onModel(new FiniteMdp(scenario));
  }

  /** All the warnings for a scenario that is to be designed. The MDP is null for a linear plant. */
  public static List<String> onDesign(Scenario scenario, @Nullable FiniteMdp mdp) {
    List<String> warnings = new ArrayList<>();
    if (mdp != null) warnings.addAll(onModel(mdp));
    if (scenario.safeAction().orElse(null) instanceof SafeAction.Unset) {
      warnings.add(
          scenario.location().file()
              + ": there is no safe_action, so the controller can be simulated but not run live.");
    }
    return warnings;
  }

  private static List<String> onModel(FiniteMdp mdp) {
    Scenario scenario = mdp.scenario();
    List<String> warnings = new ArrayList<>();
    for (String warning : scenario.plant().warnings())
      warnings.add(scenario.location().near("plant").place() + ": " + warning);
    List<GridError> errors = GridCheck.errors(mdp);
    boolean refinable = finerGridFits(mdp, errors);
    for (GridError error : errors) {
      Axis axis = error.axis();
      String place = scenario.location().near("plant").near("state").near(axis.name()).place();
      AngleWarnings.on(axis, place).ifPresent(warnings::add);
      if (error.clampsMuch()) {
        warnings.add(
            String.format(
                Locale.ROOT,
                "%s: the range of %s clamps %.0f%% of the probability of a step. Widen it.",
                place,
                axis.name(),
                100 * error.clamped()));
      }
      if (error.isTooCoarse()) {
        warnings.add(
            String.format(
                Locale.ROOT,
                "%s: the grid of %s is too coarse: its points are %s apart and a step moves it by about %.2g. %s.",
                place,
                axis.name(),
                Numbers.show(axis.spacing()),
                error.step(),
                refinable
                    ? String.format(Locale.ROOT, "Use %.0f points or more", error.pointsNeeded())
                    : "A grid that fine would not fit, so narrow the range, or write the equations for a longer step"));
      }
    }
    for (Forbid forbid : Forbid.keys(scenario)) {
      if (forbid.matchesNoPoint(scenario)) warnings.add(unmatched(forbid, !errors.isEmpty()));
    }
    ForbiddenSafeAction.in(mdp).ifPresent(warnings::add);
    warnings.addAll(NormalisationWarnings.on(scenario));
    return warnings;
  }

  /** Whether the design would fit if every range that is too coarse had the points it needs. */
  private static boolean finerGridFits(FiniteMdp mdp, List<GridError> errors) {
    double growth = 1;
    for (GridError error : errors) {
      if (error.isTooCoarse()) growth *= error.pointsNeeded() / error.axis().size();
    }
    double states = growth * mdp.states();
    double pairs = states * mdp.actions();
    return states <= Limits.STATES
        && pairs <= Limits.PAIRS
        && Memory.fits(
            growth * MemoryEstimate.bytes(mdp.scenario()) + KERNEL_BYTES_PER_PAIR * pairs);
  }

  private static String unmatched(Forbid forbid, boolean hasRanges) {
    return forbid.location().place()
        + ": "
        + forbid.location().path()
        + " matches no point, so the design ignores it. "
        + (hasRanges
            ? "Make the range and the condition overlap on at least one of the grid's points."
            : "Correct the condition, or remove it.");
  }
}
