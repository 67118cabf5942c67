package dev.formiga.control.check;

import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.scenario.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Warns where normalising a distribution undoes what its author probably meant. */
final class NormalisationWarnings {
  private NormalisationWarnings() {}

  /** The warnings, each a sentence with its place and its fix. */
  static List<String> on(Scenario scenario) {
    if (!(scenario.ideals() instanceof Ideals.Finite ideals)) return List.of();
    List<Distribution> distributions = new ArrayList<>();
    Stream.of(ideals.state(), ideals.action()).filter(Objects::nonNull).forEach(distributions::add);
    List<String> warnings = new ArrayList<>();
    for (Distribution ideal : distributions)
      CancelledCost.in(scenario, ideal).ifPresent(warnings::add);
    if (ideals.initial() != null) distributions.add(ideals.initial());
    if (scenario.family() instanceof Family.Mixture family)
      distributions.addAll(family.components());
    for (Distribution distribution : distributions)
      warnings.addAll(MixtureShares.in(scenario, distribution));
    return warnings;
  }
}
