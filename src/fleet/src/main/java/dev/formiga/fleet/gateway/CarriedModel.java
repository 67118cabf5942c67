package dev.formiga.fleet.gateway;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.model.Plant;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.Space;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Computes the variables of a plant that have no noise. It serves one thread at a time. */
final class CarriedModel {
  private final Scenario scenario;
  private final Plant plant;
  private final Dynamics dynamics;
  private final Points point;
  private final Noise noise = new Noise(ThreadLocalRandom.current().nextLong(), 0);
  private @Nullable InitialStateSampler start;

  CarriedModel(Scenario scenario) {
    this.scenario = scenario;
    plant = scenario.plant();
    dynamics = new TruePlant(scenario).dynamics();
    point = new Points(plant.states().dimension(), 1);
  }

  /** Whether a state variable's next value follows from the state and the action alone. */
  boolean canCarry(int variable) {
    return !scenario.swarm().shared() && !plant.addsNoise(variable);
  }

  /** The variable of the action that a state variable only repeats a step later, or −1 for none. */
  int repeatedAction(int variable) {
    Space actions = plant.actions();
    if (!canCarry(variable) || actions.size() < 2 || plant.dependsOn(variable, "t")) return -1;
    for (String name : plant.states().variables()) {
      if (plant.dependsOn(variable, name)) return -1;
    }
    return IntStream.range(0, actions.dimension())
        .filter(candidate -> repeats(variable, candidate))
        .findFirst()
        .orElse(-1);
  }

  private boolean repeats(int variable, int actionVariable) {
    if (!plant.dependsOn(variable, plant.actions().variables().get(actionVariable))) return false;
    for (int u = 0; u < plant.actions().size(); u++) {
      double[] action = plant.actions().point(u);
      point.set(0, plant.states().point(0));
      dynamics.move(0, point, action, noise);
      if (point.state[variable][0] != action[actionVariable]) return false;
    }
    return true;
  }

  /** Draws a state from the scenario's {@code initial}. The first call may take long. */
  double[] drawStart() {
    if (start == null) start = new TruePlant(scenario).start();
    start.draw(point, noise);
    double[] state = new double[plant.states().dimension()];
    point.get(0, state);
    return state;
  }

  /** Moves some of a state's variables on by one step, and leaves the others as they are. */
  void move(long step, double[] state, double[] action, int[] variables) {
    point.set(0, state);
    dynamics.move(scenario.schedule().move(step), point, action, noise);
    for (int v : variables) state[v] = point.state[v][0];
  }
}
