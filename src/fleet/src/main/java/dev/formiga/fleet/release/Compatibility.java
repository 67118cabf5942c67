package dev.formiga.fleet.release;

import dev.formiga.agent.release.ReceiverHost;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.Swarm;
import dev.formiga.runtime.space.Space;
import java.util.Objects;
import java.util.Optional;

/** Says whether one controller can take over a run from another, at whatever step it is. */
public final class Compatibility {
  private Compatibility() {}

  /** The first difference that rules it out, worded as a clause about {@code next}. */
  public static Optional<String> conflict(Controller inUse, Controller next) {
    return conflict(inUse.swarm(), next.swarm())
        .or(() -> conflict(inUse.schedule(), next.schedule()))
        .or(
            () ->
                inUse.classes().stream()
                    .flatMap(each -> conflictOfClass(each, next).stream())
                    .findFirst());
  }

  /** The next controller may add classes, but must serve each one that is running. */
  private static Optional<String> conflictOfClass(Controller inUse, Controller fleet) {
    String name = inUse.className();
    if (!fleet.classNames().contains(name))
      return Optional.of(
          name.isEmpty()
              ? "it has classes, and the run has none"
              : "it lacks the running class " + name);
    Controller next = fleet.forClass(name);
    return ReceiverHost.conflict(inUse, next)
        .or(
            () ->
                inUse.actions().equals(next.actions())
                    ? Optional.empty()
                    : Optional.of("its actions have other values than those in use"))
        .map(cause -> name.isEmpty() ? cause : "for the class " + name + ", " + cause);
  }

  /** The law of an agent that is its own plant does not depend on how many others there are. */
  private static Optional<String> conflict(Swarm inUse, Swarm next) {
    if (inUse.shared() != next.shared())
      return differs("coupling", coupling(next), coupling(inUse));
    if (next.shared() && inUse.agents() != next.agents()) {
      return differs("fleet size", next.agents(), inUse.agents());
    }
    return Optional.empty();
  }

  /** A controller that has no period runs at the broadcaster's rate, which is checked elsewhere. */
  private static Optional<String> conflict(Schedule inUse, Schedule next) {
    if (inUse.period() > 0 && next.period() > 0 && inUse.period() != next.period()) {
      return differs(
          "period", Space.format(next.period()) + " s", Space.format(inUse.period()) + " s");
    }
    if ((inUse.start() == null) != (next.start() == null)) {
      return differs("start", start(next), start(inUse));
    }
    // A plan that says when it begins may last for any number of steps from then.
    if (saysWhenItBegins(next)) return Optional.empty();
    if (inUse.horizon() != next.horizon()) return differs("horizon", horizon(next), horizon(inUse));
    if (!next.isEndless() && !inUse.then().equals(next.then())) {
      return differs("\"then\"", next.then(), inUse.then());
    }
    return Optional.empty();
  }

  static boolean saysWhenItBegins(Schedule plan) {
    return plan.start() != null || plan.first() > 0;
  }

  private static Optional<String> differs(String what, Object next, Object inUse) {
    return Optional.of("its %s is %s, and the run's is %s".formatted(what, next, inUse));
  }

  private static String start(Schedule schedule) {
    return Objects.toString(schedule.start(), "not given");
  }

  private static String coupling(Swarm swarm) {
    return swarm.shared() ? "shared" : "independent";
  }

  private static String horizon(Schedule schedule) {
    return schedule.isEndless() ? "infinite" : Integer.toString(schedule.horizon());
  }
}
