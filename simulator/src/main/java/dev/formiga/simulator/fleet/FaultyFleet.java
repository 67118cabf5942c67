package dev.formiga.simulator.fleet;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.Faults;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.RunContext;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The real broadcaster, frames and agents under virtual time, with a scenario's faults. */
public final class FaultyFleet implements FleetModel {
  private static final SentFrames SILENCE = new SentFrames(List.of());

  private final RunContext site;
  private final VirtualBroadcaster station;
  private final FaultyLinks[] wirings;
  private final Queue<SentFrames> underWay = new ArrayDeque<>();

  public FaultyFleet(
      RunContext site, SensorModel senses, List<ActionBlock> squads, FaultyLinks.Witness witness) {
    this.site = site;
    station = new VirtualBroadcaster(site);
    Roster roster =
        Roster.draw(
            site.world().faults.crew(),
            site.world().agents,
            site.noise(TrialContext.Use.FAULTS, Integer.MAX_VALUE));
    wirings = new FaultyLinks[squads.size()];
    Parallel.forEach(
        wirings.length,
        k -> wirings[k] = new FaultyLinks(site, senses, roster, squads.get(k), witness));
  }

  /** Agents are alike, so the first are the dead, the next the stuck, and the next the late. */
  record Roster(int deadEnd, int stuckEnd, int lateEnd) {
    /** Rounds at random, so that even a single agent is dead in the right share of runs. */
    static Roster draw(Faults.Crew crew, int agents, Noise noise) {
      double offset = noise.nextDouble();
      return new Roster(
          (int) (agents * crew.dead() + offset),
          (int) (agents * (crew.dead() + crew.stuck()) + offset),
          (int) (agents * (crew.dead() + crew.stuck() + crew.late()) + offset));
    }
  }

  @Override
  public double act(StepContext stage, @Nullable Map<String, ?> reading) {
    SentFrames cue = station.step(stage.t, reading);
    deliver(stage, cue);
    return cue.sent().isEmpty() ? Double.NaN : cue.frame().zeta();
  }

  /** Puts a step's frames on their way, and plays the step for every agent. */
  public void deliver(StepContext stage, SentFrames cue) {
    underWay.add(cue);
    SentFrames arriving =
        underWay.size() > site.world().faults.link().delay() ? underWay.remove() : SILENCE;
    Parallel.forEach(
        wirings.length, k -> site.benches().with(bench -> wirings[k].step(stage, arriving, bench)));
  }
}
