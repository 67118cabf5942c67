package dev.formiga.simulator;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.engine.PerAgentRun;
import dev.formiga.simulator.engine.RunFactory;
import dev.formiga.simulator.fleet.FaultyFleet;
import dev.formiga.simulator.fleet.FaultyLinks;
import dev.formiga.simulator.fleet.FleetModel;
import dev.formiga.simulator.fleet.SensorModel;
import dev.formiga.simulator.fleet.SentFrames;
import dev.formiga.simulator.fleet.VirtualBroadcaster;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.RunContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Random schedules of faults, with an audit of every action that any agent applies. */
class FaultSchedulesTest {
  private static final int SCHEDULES = 1200;
  private static final int AGENTS = 6;
  private static final int STEPS = 40;

  /** C forbids the pump above 6.1, and the safe action is one that the law never draws. */
  private static final String SCENARIO =
      TestScenarios.TANK
              .replace("horizon: 12", "horizon: " + STEPS)
              .replace("values: [0, 1]", "values: [0, 0.5, 1]")
              .replace(
                  "std: 1}}}}", "std: 1}}}, action: {forbid: (pump == 0.5) + (level > 6.1)*pump}}")
          + "safe_action: {pump: 0.5}\n";

  @Test
  void noScheduleMakesAnAgentActWronglyOrStayInTheWrongMode() {
    long[] totals = new long[4];
    for (boolean shared : new boolean[] {false, true}) {
      String yaml = SCENARIO + TestScenarios.swarm(AGENTS, shared);
      Controller controller = Synthesizer.synthesize(Scenario.parse(yaml)).controller();
      for (int seed = 0; seed < SCHEDULES / 2; seed++) {
        String faults = schedule(new SplittableRandom(seed));
        Trial trial =
            new Trial(
                Scenario.parse(yaml + "simulation: {faults: " + faults + "}\n"),
                controller,
                Plan.of(seed).withRuns(1));
        TrialContext context = trial.contexts.get(0);
        SensorModel sensorModel = new SensorModel(context);
        String label = "seed " + seed + ", " + faults;
        trial.simulate(
            List.of(
                new RunFactory(
                    "audit",
                    1,
                    1,
                    run ->
                        new PerAgentRun(
                            run,
                            context.plant.initialStates(),
                            sensorModel,
                            false,
                            blocks -> new Audit(run, sensorModel, blocks, label, totals)))),
            SimulatedPlanner.Mode.INSTANT,
            Progress.NONE);
      }
    }
    // The schedules must have tried what they claim to: actions, silences, resumptions and
    // intruders.
    for (long total : totals) assertTrue(total > SCHEDULES, Arrays.toString(totals));
  }

  private static String schedule(SplittableRandom random) {
    int outage = random.nextInt(STEPS);
    return String.format(
        Locale.ROOT,
        "{loss: %.2f, burst: %d, delay: %d, repeat: %.2f, reorder: %.2f, dead: %.2f, stuck: %.2f, late: {share: %.2f, by: %d}, outage: [%d, %d], restart: %d, sensor: {dropout: %.2f}}",
        maybe(random, 0.6),
        1 + 2 * random.nextInt(4),
        random.nextInt(3),
        maybe(random, 0.9),
        maybe(random, 0.6),
        maybe(random, 0.3),
        maybe(random, 0.3),
        maybe(random, 0.3),
        1 + random.nextInt(20),
        outage,
        outage + random.nextInt(8),
        1 + random.nextInt(2 * STEPS),
        maybe(random, 0.5));
  }

  private static double maybe(SplittableRandom random, double most) {
    return random.nextBoolean() ? 0 : most * random.nextDouble();
  }

  /** The fleet under test, with another controller's frames mixed in, and a log for each agent. */
  private static final class Audit implements FleetModel, FaultyLinks.AgentListener {
    private final TrialContext context;
    private final ActionBlock block;
    private final VirtualBroadcaster broadcaster;
    private final FaultyFleet fleet;
    private final String label;
    private final long[] totals;
    private final long period;
    private final long digest;
    private final long[] actedStep = new long[AGENTS];
    private final int[] actedAt = new int[AGENTS];
    private final int[] appliedAt = new int[AGENTS];
    private final int[] owedAt = new int[AGENTS];
    private final boolean[] acting = new boolean[AGENTS];
    private final long[] quickest = new long[AGENTS];

    Audit(
        RunContext run,
        SensorModel sensorModel,
        List<ActionBlock> blocks,
        String label,
        long[] totals) {
      this.label = label;
      this.totals = totals;
      context = run.context();
      block = blocks.get(0);
      broadcaster = VirtualBroadcaster.of(run);
      fleet = new FaultyFleet(run, sensorModel, blocks, this);
      period = VirtualBroadcaster.period(context);
      digest = Frame.prefix(context.controller.fitted.digest());
      Arrays.fill(actedStep, -1);
      Arrays.fill(appliedAt, -1);
      Arrays.fill(owedAt, -1);
      Arrays.fill(quickest, Long.MAX_VALUE);
    }

    @Override
    public void continueIn(RunContext next, SensorModel sensorModel, List<ActionBlock> blocks) {
      throw new AssertionError("these scenarios have no events");
    }

    @Override
    public double act(StepContext step, @Nullable Map<String, ?> reading) {
      List<SentFrames.Sent> sent = new ArrayList<>(broadcaster.step(step.t, reading).sent());
      if (step.t % 3 == 0) {
        Frame foreign =
            new Frame().putState(3).from(7, 99, 7).at(step.t, step.t, period).meantFor(~digest);
        sent.add(0, new SentFrames.Sent(foreign.encode(), step.t * period));
        totals[3]++;
      }
      fleet.deliver(step, new SentFrames(sent));
      for (int agent = 0; agent < AGENTS; agent++) {
        assertTrue(appliedAt[agent] >= 0, "never went safe: " + label);
        assertFalse(acting[agent] && step.t - actedAt[agent] > 3, "did not go safe: " + label);
        assertFalse(
            owedAt[agent] == step.t && !(acting[agent] && actedAt[agent] == step.t),
            "did not resume: " + label);
      }
      return 0;
    }

    @Override
    public void received(int agent, long now, SentFrames.Sent message) {
      Frame frame = message.frame();
      if (frame.digest() != digest) return;
      long lateness = now - frame.step() * period;
      quickest[agent] = Math.min(quickest[agent], lateness);
      boolean onTime = lateness == context.faults.link().delay() * period;
      boolean sees = context.size.shared || context.faults.sensing().dropout() == 0;
      if (onTime && sees && !frame.kind().isIdle()) owedAt[agent] = (int) (now / period);
    }

    @Override
    public void applied(
        int agent, long now, SentFrames.@Nullable Sent cause, double[] action, boolean safe) {
      int t = (int) (now / period);
      appliedAt[agent] = t;
      if (safe) {
        assertEquals(0.5, action[0], label);
        if (acting[agent]) totals[1]++;
        acting[agent] = false;
        return;
      }
      if (cause == null) throw new AssertionError("acted with no frame: " + label);
      Frame frame = cause.frame();
      assertEquals(digest, frame.digest(), "foreign: " + label);
      assertTrue(frame.step() > actedStep[agent], "repeated or out of order: " + label);
      // With no common clock, stale means later than the quickest frame so far, by over a period
      // and the allowance for drift.
      assertTrue(
          now - frame.step() * period - quickest[agent] <= period + STEPS * period / 1024,
          "step " + frame.step() + " was stale at " + t + ": " + label);
      double level = context.size.shared ? frame.value(0) : block.plants.points().state[0][agent];
      assertTrue(action[0] == 0 || (action[0] == 1 && level <= 6.1), "forbidden: " + label);
      totals[0]++;
      if (!acting[agent] && actedStep[agent] >= 0) totals[2]++;
      actedStep[agent] = frame.step();
      actedAt[agent] = t;
      acting[agent] = true;
    }
  }
}
