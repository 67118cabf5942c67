package dev.formiga.fleet.source;

import dev.formiga.control.filter.Input;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The mean action that a shared plant receives when its agents have no frame to act on. */
final class SafeInput {
  private final SafeAction safeAction;
  private final @Nullable ExpectedMeanAction underNominal;

  SafeInput(Controller controller) {
    safeAction = controller.safeAction();
    underNominal =
        safeAction instanceof SafeAction.Nominal nominal
            ? new ExpectedMeanAction(nominal.law(), controller.swarm().agents())
            : null;
  }

  /** It is empty if there is no safe action, so that the agents keep their last. */
  Optional<Input> at(int t, double[] state) {
    if (safeAction instanceof SafeAction.Fixed fixed)
      return Optional.of(Input.known(fixed.point()));
    return underNominal == null ? Optional.empty() : underNominal.at(t, state);
  }
}
