package dev.formiga.simulator.fleet;

import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.solve.finite.TableBuilder;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.run.ActionBlock;
import dev.formiga.simulator.run.CountSampler;
import dev.formiga.simulator.run.NoAllowedActionException;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Agents that get every frame at once, so that each only has to decide. */
public final class IdealFleet implements FleetModel {
  private final RunContext site;
  private final TrialContext world;
  private final List<ActionBlock> squads;
  private final boolean counted;
  private final @Nullable VirtualBroadcaster station;

  /**
   * If {@code counted}, a shared plant has one squad, with an item for each action and one spare.
   */
  public IdealFleet(RunContext site, List<ActionBlock> squads, boolean counted) {
    this.site = site;
    this.squads = squads;
    this.counted = counted;
    world = site.world();
    station = world.needsReadings() ? new VirtualBroadcaster(site) : null;
  }

  @Override
  public double act(StepContext stage, @Nullable Map<String, ?> reading) {
    Frame frame = station == null ? null : station.step(stage.t, reading).frame();
    double zeta = frame == null ? 0 : frame.zeta();
    long t = frame == null ? stage.t : frame.step();
    boolean told = frame == null || !frame.kind().isIdle();
    int step = told ? world.controller.schedule().lawStep(t) : -1;
    TableLaw plain = zeta == 0 && world.controller.law() instanceof TableLaw law ? law : null;
    TableLaw table = step < 0 || world.shared ? null : plain != null ? plain : tabulate(t, zeta);
    Parallel.forEach(
        squads.size(),
        k ->
            site.benches()
                .with(
                    bench -> {
                      ActionBlock squad = squads.get(k);
                      if (frame != null && world.shared) {
                        actOnShared(stage, squad, bench, frame);
                      } else if (table != null && !squad.herd.strays) {
                        actByTable(stage, squad, bench, table, plain != null ? step : 0);
                      } else {
                        for (int i = 0; i < squad.size; i++) {
                          squad.herd.points.get(i, bench.state);
                          decide(stage, squad, bench, i, told, t, zeta);
                        }
                      }
                    }));
    return zeta;
  }

  /** This step's law as a table, if members decide it and there are more agents than members. */
  private @Nullable TableLaw tabulate(long t, double zeta) {
    boolean byMember =
        world.controller.law() instanceof TableLaw
            || (world.onGrid && world.controller.law() instanceof FiniteLaw);
    if (!byMember || world.states.size() > world.agents) return null;
    double[][] law = new double[world.actions.size()][world.states.size()];
    site.benches()
        .with(
            bench -> {
              for (int x = 0; x < world.states.size(); x++) {
                world.states.point(x, bench.state, 0);
                if (!bench.decider.probabilities(t, bench.state, zeta, bench.chances)) continue;
                for (int u = 0; u < law.length; u++) law[u][x] = bench.chances[u];
              }
            });
    TableBuilder table = new TableBuilder(world.states, world.actions, 1);
    table.add(0, law);
    return table.build();
  }

  private void actByTable(
      StepContext stage, ActionBlock squad, Workspace bench, TableLaw table, int step) {
    int[] members = squad.herd.members;
    for (int i = 0; i < squad.size; i++) {
      int u = table.pick(step, members[i], FixedPointCdf.draw(squad.noise));
      if (u < 0) {
        squad.herd.points.get(i, bench.state);
        fallBack(stage, squad, bench, i);
        continue;
      }
      world.actions.point(u, bench.action, 0);
      squad.set(i, bench.action);
      if (stage.charged) squad.logChances[i] = Math.log(table.probability(step, members[i], u));
    }
  }

  private void actOnShared(StepContext stage, ActionBlock squad, Workspace bench, Frame frame) {
    boolean told = frame.kind() == Frame.Kind.STATE;
    for (int v = 0; v < bench.state.length; v++)
      bench.state[v] = told ? frame.value(v) : Double.NaN;
    boolean listed =
        told
            ? bench.decider.probabilities(frame.step(), bench.state, 0, bench.chances)
            : SentFrames.law(frame, bench.chances);
    if (counted) {
      actByCounts(stage, squad, bench, listed);
    } else if (listed) {
      actByChances(stage, squad, bench);
    } else {
      for (int i = 0; i < squad.size; i++) decide(stage, squad, bench, i, told, frame.step(), 0);
    }
  }

  private void actByChances(StepContext stage, ActionBlock squad, Workspace bench) {
    double[] logs = new double[bench.chances.length];
    for (int u = 0; stage.charged && u < logs.length; u++) logs[u] = Math.log(bench.chances[u]);
    for (int i = 0; i < squad.size; i++) {
      int u = FixedPointCdf.pick(bench.chances, FixedPointCdf.draw(squad.noise));
      world.actions.point(u, bench.action, 0);
      squad.set(i, bench.action);
      if (stage.charged) squad.logChances[i] = logs[u];
    }
  }

  /** Item u holds the agents that take action u, and the last item those that have gone safe. */
  private void actByCounts(StepContext stage, ActionBlock squad, Workspace bench, boolean listed) {
    int spare = squad.size - 1;
    if (listed) {
      int[] counts = new int[spare];
      CountSampler.multinomial(world.agents, bench.chances, spare, squad.noise, counts);
      double[] weights = new double[squad.size];
      for (int u = 0; u < spare; u++) {
        weights[u] = counts[u];
        world.actions.point(u, bench.action, 0);
        squad.set(u, bench.action);
        if (stage.charged) squad.logChances[u] = Math.log(bench.chances[u]);
      }
      squad.weights = weights;
      return;
    }
    if (world.controller.safeAction() instanceof SafeAction.Nominal)
      throw new NoAllowedActionException(stage.t);
    if (bench.decider.fallBack(stage.t, bench.state, squad.noise, bench.action)
        || squad.weights == null) {
      squad.weights = new double[squad.size];
      squad.weights[spare] = world.agents;
      if (world.controller.safeAction() instanceof SafeAction.Fixed) squad.set(spare, bench.action);
    }
    for (int item = 0; item < squad.size; item++) squad.markIdle(item);
  }

  /** One agent's step, on the state that the bench holds. */
  private static void decide(
      StepContext stage,
      ActionBlock squad,
      Workspace bench,
      int agent,
      boolean told,
      long t,
      double zeta) {
    if (told && bench.decider.decide(t, bench.state, zeta, squad.noise, bench.action)) {
      squad.set(agent, bench.action);
      if (stage.charged)
        squad.logChances[agent] = bench.logChance(t, bench.state, zeta, bench.action);
    } else {
      fallBack(stage, squad, bench, agent);
    }
  }

  private static void fallBack(StepContext stage, ActionBlock squad, Workspace bench, int agent) {
    if (bench.decider.fallBack(stage.t, bench.state, squad.noise, bench.action))
      squad.set(agent, bench.action);
    squad.markIdle(agent);
  }
}
