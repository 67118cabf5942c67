package dev.formiga.simulator.context;

import dev.formiga.control.scenario.AgentClass;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.parametric.Families;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.wire.Frame;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** A controller, which may come from another scenario, in the forms that a trial needs. */
public final class AdaptedController {
  /** At this period and above, a fleet's timeouts are whole numbers of steps. */
  private static final double USUAL_PERIOD = 0.1;

  /** The whole controller as the user gave it. */
  public final Controller given;

  /** The whole controller that the simulated broadcaster runs. */
  public final Controller broadcast;

  /** The part of that which this class's agents run. */
  public final Controller fitted;

  /** The controller with its actions on the design model's grid, if any. Costs come from it. */
  public final Controller gridded;

  /** The states at which the controller commands a move that this scenario's map blocks. */
  final BitSet commandsBlockedMoves;

  /** Adapts a controller to the plant of each of a fleet's classes. */
  static List<AdaptedController> ofClasses(
      Controller given, Scenario fleet, List<SimulatedPlant> plants) {
    List<String> names = fleet.classes().stream().map(AgentClass::name).toList();
    List<Controller> parts = new ArrayList<>();
    for (SimulatedPlant plant : plants) {
      Controller complete = complete(given.forClass(names.get(parts.size())), plant.scenario);
      parts.add(plant.onGrid ? onGrid(complete) : complete);
    }
    Controller whole =
        given.classes().containsAll(parts)
            ? given
            : given.isMixed() ? Controller.ofClasses(names, parts, given.origin()) : parts.get(0);
    return IntStream.range(0, names.size())
        .mapToObj(c -> new AdaptedController(given, whole, names.get(c), plants.get(c)))
        .toList();
  }

  private AdaptedController(
      Controller given, Controller broadcast, String className, SimulatedPlant plant) {
    this.given = given;
    this.broadcast = broadcast;
    fitted = broadcast.forClass(className);
    gridded = onGrid(fitted);
    commandsBlockedMoves =
        plant.isFinite()
            ? gridded
                .law()
                .finite()
                .map(plant.mdp().plant().blockedMoves()::statesCommandedBy)
                .orElseGet(BitSet::new)
            : new BitSet();
  }

  /** Whether a frame names this controller, as it was given or as it was adapted. */
  public boolean isNamedBy(Frame frame) {
    return frame.digest() == Frame.prefix(given.digest())
        || frame.digest() == Frame.prefix(broadcast.digest());
  }

  /** Gives the controller the scenario's coupling, and the period and safe action that it lacks. */
  private static Controller complete(Controller given, Scenario scenario) {
    Schedule schedule = given.schedule();
    double asked = schedule.period() > 0 ? schedule.period() : scenario.schedule().period();
    double period =
        asked == 0
            ? USUAL_PERIOD
            : Math.max(Frame.MIN_PERIOD / 1e9, Math.min(Frame.MAX_PERIOD / 1e9, asked));
    boolean unset = !given.hasSafeAction();
    if (period == schedule.period()
        && !unset
        && given.swarm().shared() == scenario.swarm().shared()) return given;
    return new Controller(
            given.law(),
            schedule.withPeriod(period),
            scenario.swarm(),
            unset ? new SafeAction.None() : given.safeAction(),
            given.tilt())
        .withOrigin(given.swarm().shared() == scenario.swarm().shared() ? given.origin() : null);
  }

  /** Rounds a Gaussian law's actions to a finite plant's grid, and leaves any other law alone. */
  private static Controller onGrid(Controller given) {
    Law law = Families.onGrid(given.law());
    if (law.equals(given.law())) return given;
    return new Controller(law, given.schedule(), given.swarm(), given.safeAction(), given.tilt());
  }
}
