package dev.formiga.fleet.broadcast;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.Order;
import dev.formiga.runtime.wire.Order.Verb;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/**
 * Random schedules of orders, replayed orders, lost frames, broker rollbacks and restarts. In each,
 * no agent acts after a stop, a pause or a finish without a newer start.
 *
 * <p>Somebody must be left who knows. In half of the schedules that is the broadcasters' disk: the
 * agent restarts, and may not hear orders at all. In the others it is the agent, while each
 * broadcaster starts on a new host.
 */
class OrderSchedulesTest {
  private static final int SCHEDULES = 1200;
  private static final int EVENTS = 40;
  private static final Controller ONE_OFF = Bus.controller("stop", 12, 0.1);
  private static final Controller REPEATING = Bus.controller("repeat", 12, 0.1);
  private static final Controller ANOTHER = Bus.controller("stop", 3, 0.1);

  @Test
  void noScheduleMovesTheFleetAfterAStopOrAFinishWithoutANewerStart() {
    long actions = 0;
    long finishes = 0;
    long replaysWhileHeld = 0;
    for (int seed = 0; seed < SCHEDULES; seed++) {
      FaultSchedule schedule = new FaultSchedule(seed);
      schedule.play();
      actions += schedule.bus.steps().size();
      finishes += schedule.finishes;
      replaysWhileHeld += schedule.replaysWhileHeld;
    }
    // The schedules must have tried what they claim to.
    assertTrue(actions > 10 * SCHEDULES, actions + " actions");
    assertTrue(finishes > SCHEDULES / 4, finishes + " finishes");
    assertTrue(replaysWhileHeld > SCHEDULES, replaysWhileHeld + " replays of a start");
  }

  private static final class FaultSchedule {
    final Bus bus;
    int finishes;
    int replaysWhileHeld;

    private final SplittableRandom random;
    private final boolean diskSurvives;
    private final Bus.Disk disk = new Bus.Disk();
    private final List<Order> given = new ArrayList<>();
    private final List<Bus.Retained> backups = new ArrayList<>(List.of(Bus.Retained.NOTHING));
    private final List<String> story = new ArrayList<>();
    private final Set<String> stepsActed = new HashSet<>();
    private final Set<Integer> endedRuns = new HashSet<>();
    private boolean held;
    private int run;
    private long lastObeyed;
    private int audited;

    FaultSchedule(int seed) {
      random = new SplittableRandom(seed);
      diskSurvives = seed % 2 == 0;
      bus = new Bus(random.nextInt(3) == 0 ? REPEATING : ONE_OFF, seed);
      bus.tickMillis = 10;
      bus.agentHearsOrders = !diskSurvives || random.nextBoolean();
      bus.loss = diskSurvives ? random.nextInt(3) * 0.2 : 0;
      bus.onFrame = this::see;
      story.add("seed " + seed);
    }

    void play() {
      launch(bus.controller);
      for (int i = 0; i < EVENTS; i++) {
        pass(10 * (1 + random.nextInt(random.nextBoolean() ? 10 : 120)));
        happen();
      }
      bus.loss = 0;
      bus.online.removeIf(one -> ANOTHER.equals(one.status().controller()));
      launch(bus.controller);
      pass(1000);
      order(Verb.RESTART);
      pass(800);
      assertFalse(bus.last().safe(), "a start must still move the fleet: " + story);
    }

    private void happen() {
      switch (random.nextInt(12)) {
        case 0 -> order(Verb.STOP);
        case 1 -> order(Verb.PAUSE);
        case 2, 3 -> order(random.nextInt(4) == 0 ? Verb.RESTART : Verb.START);
        case 4, 5 -> replay();
        case 6 -> backups.add(bus.retained);
        case 7 -> {
          Bus.Retained backup = backups.get(random.nextInt(backups.size()));
          tell("broker restarts with " + backup.order());
          bus.restartBroker(backup);
        }
        case 8, 9 -> {
          boolean all = random.nextBoolean();
          tell(all ? "all broadcasters die" : "the leader dies");
          bus.online.removeIf(one -> all || one.isLeading());
          if (random.nextBoolean()) launch(bus.controller);
        }
        case 10 -> launch(random.nextInt(4) == 0 ? ANOTHER : bus.controller);
        default -> {
          if (diskSurvives) bus.restartAgent();
        }
      }
    }

    private void launch(Controller controller) {
      tell(controller == ANOTHER ? "a wrong broadcaster starts" : "a broadcaster starts");
      bus.launch(controller, diskSurvives ? disk : new Bus.Disk());
    }

    private void order(Verb verb) {
      Order order = bus.order(verb);
      tell(order.toString());
      given.add(order);
      held = order.verb().holds();
      if (held) disk.hold = order;
    }

    private void replay() {
      if (given.isEmpty()) return;
      Order old = given.get(random.nextInt(given.size()));
      tell("replay of " + old);
      if (held && !old.verb().holds()) replaysWhileHeld++;
      bus.publish(old);
    }

    private void see(Frame frame) {
      if (frame.digest() != Frame.prefix(bus.controller.digest())) return;
      run = frame.run();
      if (frame.kind() == Frame.Kind.FINISHED && endedRuns.add(run)) {
        tell("finished");
        finishes++;
        // A start that no broadcaster has heard yet is newer than the run, and may begin another.
        held |= given.isEmpty() || given.get(given.size() - 1).number() <= lastObeyed;
      }
    }

    private void pass(int millis) {
      for (int passed = 0; passed < millis; passed += bus.tickMillis) {
        bus.run(bus.tickMillis);
        Checkpoint checkpoint = bus.retained.checkpoint();
        if (checkpoint != null && checkpoint.order() != null) {
          lastObeyed = Math.max(lastObeyed, checkpoint.order().number());
        }
        for (; audited < bus.acts.size(); audited++) {
          Bus.Act act = bus.acts.get(audited);
          if (act.safe()) continue;
          assertFalse(held, () -> act + " with no newer start: " + story);
          boolean first = stepsActed.add(run + " " + act.step());
          assertTrue(first || !diskSurvives, () -> act + " was repeated: " + story);
        }
      }
    }

    private void tell(String event) {
      story.add("\n" + bus.millis + " " + event);
    }
  }
}
