package dev.formiga.simulator.report;

import static dev.formiga.fleet.page.PageData.clip;

import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.Series;
import java.util.List;
import java.util.Map;

/** Says in words what the chart of a series draws, and what its upright axis measures. */
final class Captions {
  private static final int NAME = 80;
  private static final int NAMES_ON_AN_AXIS = 12;

  private Captions() {}

  /** The chart's {@code title} and {@code yLabel}, and {@code yNames} if the values have names. */
  static Map<String, Object> of(Series series, Outcome outcome, boolean isClass) {
    Scenario scenario = outcome.scenario();
    String name = clip(series.name(), NAME);
    String plants = hasOnePlant(outcome) ? "runs" : "agents";
    return switch (series.kind()) {
      case OUTPUT -> words("The fleet’s " + name + " against the objective", name);
      case DISTANCE -> words("How far the fleet is from its objective: " + name, name);
      case TOTAL -> words("Total " + name + " of the " + (isClass ? "class" : "fleet"), name);
      case STATE -> ofVariable(scenario.plant().states(), series.name(), plants);
      case STATE_SHARE -> words("Share of " + plants + " in each state", "share of " + plants);
      case ACTION -> ofVariable(scenario.plant().actions(), series.name(), "agents");
      case ACTION_SHARE -> words("Share of agents that took each action", "share of agents");
      case FEEDBACK -> words("The feedback number that the broadcaster sent", "feedback");
      case IDLE -> words("Share of agents that had no fresh frame to act on", "share of agents");
      case SIGNAL -> words("The signal " + name, name);
    };
  }

  /** Whether each run has one plant, so that charts are over runs and not over agents. */
  static boolean hasOnePlant(Outcome outcome) {
    return outcome.scenario().swarm().shared() || outcome.setup().agents() == 1;
  }

  /** The mean of a variable that is 0 or 1 is the share at which it is 1. */
  private static Map<String, Object> ofVariable(Space space, String variable, String over) {
    int position = space.variables().indexOf(variable);
    String name = clip(variable, NAME);
    Axis axis = space.axis(position);
    if (axis != null && !axis.isRange() && axis.size() == 2 && axis.min() == 0 && axis.max() == 1) {
      String one = clip(space.format(position, 1), NAME);
      return words("Share of " + over + " with " + name + " = " + one, "share of " + over);
    }
    List<String> names = space.valueNames(position);
    if (names.isEmpty() || names.size() > NAMES_ON_AN_AXIS)
      return words("Mean " + name + " over all " + over, name);
    return Map.of(
        "title",
        "Mean position of " + name + " in its list of values, over all " + over,
        "yLabel",
        name,
        "yNames",
        names.stream().map(value -> clip(value, NAME)).toList());
  }

  private static Map<String, Object> words(String title, String yLabel) {
    return Map.of("title", title, "yLabel", yLabel);
  }
}
