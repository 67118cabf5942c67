package dev.formiga.fleet.release;

import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.Swarm;
import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.nio.IntBuffer;
import java.util.List;
import java.util.SplittableRandom;

/** Controllers with random laws, which differ from a usual one in a chosen way. */
final class Laws {
  private static final Schedule SCHEDULE = new Schedule(4, true, 0.1);
  private static final Swarm SWARM = new Swarm(50, true);
  private static final List<String> ACTIONS = List.of("off", "on");

  private Laws() {}

  static Controller dosing(int seed) {
    return of(seed, SCHEDULE, SWARM);
  }

  static Controller forAgents(int seed, int agents) {
    return of(seed, SCHEDULE, new Swarm(agents, true));
  }

  static Controller of(int seed, Schedule schedule, Swarm swarm) {
    return of(seed, 10, schedule, swarm);
  }

  /** Its file has 4 bytes a state. */
  static Controller of(int seed, int states, Schedule schedule, Swarm swarm) {
    return make(seed, Axis.range("x", 0, 1, states), ACTIONS, 0, schedule, swarm);
  }

  static Controller of(int seed, String variable, List<String> actions, int safeAction) {
    return make(seed, Axis.range(variable, 0, 1, 10), actions, safeAction, SCHEDULE, SWARM);
  }

  private static Controller make(
      int seed, Axis axis, List<String> names, int safeAction, Schedule schedule, Swarm swarm) {
    Space space = new ProductSpace(List.of(axis));
    int states = (int) space.size();
    int[] totals = new SplittableRandom(seed).ints(states, 0, FixedPointCdf.ONE).toArray();
    TableLaw law =
        new TableLaw(
            space,
            new NamedSpace("action", names),
            states,
            new int[schedule.steps()],
            List.of(IntBuffer.wrap(totals)));
    SafeAction safe = new SafeAction.Fixed(List.of((double) safeAction));
    return new Controller(law, schedule, swarm, safe, null);
  }
}
