package dev.formiga.simulator.log;

import dev.formiga.control.filter.BroadcastColumns;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.objective.TermOutput;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.simulator.log.LogRows.LoggedStep;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** What a log shows of a fleet's outputs, and of what the objective asked of them. */
final class LoggedMeters {
  /** The named outputs in the scenario's order, then the steered one if that has no name. */
  final List<Meter> meters = new ArrayList<>();

  final List<Level> levels = new ArrayList<>();

  /**
   * An output of the fleet. A named one is a total.
   *
   * @param column its column, or −1
   * @param asOutput the column in which a meter may give it in the reference's units, or −1
   * @param scale what those units are multiplied by to give this output's
   */
  record Meter(String name, boolean ofActions, int column, int asOutput, double scale) {
    /** Its reading, which shows the move from the step before, or NaN. */
    double at(LoggedStep step) {
      double value = step.number(column);
      return Double.isNaN(value) ? scale * step.number(asOutput) : value;
    }
  }

  /**
   * A reference or one side of a limit, as the plan in force had it at each step.
   *
   * @param side {@code reference}, {@code min} or {@code max}
   * @param meter the output that it concerns, or null if no meter can give that
   * @param scale what the term's units are multiplied by to give the meter's
   */
  record Level(
      String term,
      String side,
      OptionalDouble risk,
      @Nullable Meter meter,
      int column,
      double scale) {
    /** Its value in the meter's units, or NaN. */
    double at(LoggedStep step) {
      return scale * step.number(column);
    }

    /** The reading less this level, in the term's units, or NaN if either is not known. */
    double error(LoggedStep step) {
      return meter == null ? Double.NaN : (meter.at(step) - at(step)) / scale;
    }
  }

  LoggedMeters(Scenario scenario, LogRows rows) {
    Objective objective = scenario.objective().orElse(null);
    int steered = objective == null ? -1 : objective.steered().orElse(-1);
    Optional<TermOutput> steeredOutput =
        objective == null || steered < 0
            ? Optional.empty()
            : objective.terms().get(steered).output();
    Optional<NamedOutput> steeredName = steeredOutput.flatMap(one -> one.among(scenario.outputs()));
    int output = rows.column(Reading.OUTPUT);
    for (NamedOutput named : scenario.outputs()) {
      boolean isSteered = steeredName.filter(one -> one.name().equals(named.name())).isPresent();
      double scale = isSteered ? scale(scenario, steeredOutput.orElseThrow()) : 1;
      // Feedback reads a total that is called output in the reference's units.
      int own = isSteered && named.name().equals(Reading.OUTPUT) ? -1 : rows.column(named.name());
      meters.add(new Meter(named.name(), named.namesAction(), own, isSteered ? output : -1, scale));
    }
    if (steeredOutput.isPresent() && steeredName.isEmpty())
      meters.add(new Meter(Reading.OUTPUT, false, output, -1, 1));
    for (int k = 0; objective != null && k < objective.terms().size(); k++) {
      TermOutput of = objective.terms().get(k).output().orElse(null);
      if (of == null) continue;
      Optional<String> name = of.among(scenario.outputs()).map(NamedOutput::name);
      Meter meter =
          name.isPresent()
              ? named(name.get())
              : k == steered ? meters.get(meters.size() - 1) : null;
      double scale = name.isPresent() ? scale(scenario, of) : 1;
      String label = objective.label(k);
      OptionalDouble risk = objective.terms().get(k).risk();
      for (String side : List.of("min", "max")) {
        if (objective.terms().get(k).levels().containsKey(side))
          levels.add(new Level(label, side, risk, meter, rows.column(label + "_" + side), scale));
      }
      if (k == steered && objective.terms().get(k).reference().isPresent()) {
        String side = BroadcastColumns.REFERENCE;
        levels.add(new Level(label, side, risk, meter, rows.broadcastColumn(side), scale));
      }
    }
  }

  private static double scale(Scenario scenario, TermOutput output) {
    return output.isTotal() ? 1 : (double) scenario.swarm().agents();
  }

  @Nullable Meter named(String name) {
    return meters.stream().filter(meter -> meter.name.equals(name)).findFirst().orElse(null);
  }

  /** The reference that feedback follows, if there is one. */
  Optional<Level> reference() {
    return levels.stream()
        .filter(level -> level.side.equals(BroadcastColumns.REFERENCE))
        .findFirst();
  }
}
