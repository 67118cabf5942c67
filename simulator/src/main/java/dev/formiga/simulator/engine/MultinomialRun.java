package dev.formiga.simulator.engine;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.model.Simulation;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.model.plants.bool.BooleanKernel;
import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.simulator.context.FiniteStageCost;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.fleet.SensorModel;
import dev.formiga.simulator.metrics.BreachDetector;
import dev.formiga.simulator.metrics.Occupancy;
import dev.formiga.simulator.metrics.RunTotals;
import dev.formiga.simulator.run.CountSampler;
import dev.formiga.simulator.run.RunContext;
import dev.formiga.simulator.run.Workspace;
import java.util.Arrays;
import java.util.Optional;

/**
 * Flows drawn as multinomials. With a tabulated kernel, the agents in a state are split once, by Σᵤ
 * c(u|x)·s(x'|x,u). Otherwise they are split by action and then by move. The few agents that the
 * album follows are taken out of the counts and draw for themselves.
 */
final class MultinomialRun extends FlowRun {
  private final PerStep<Optional<SuccessorTable>> tables;
  private final boolean watchesActions;
  private final int[] followers;
  private int[] unfollowed = new int[0];

  MultinomialRun(RunContext site, SensorModel senses, PerStep<Optional<SuccessorTable>> tables) {
    super(site, senses);
    this.tables = tables;
    watchesActions = world.conditions.stream().anyMatch(Simulation.Never::namesAction);
    followers = new int[site.album().follows(site.run()) ? site.album().followedPlants : 0];
    Occupancy census = ledger.census;
    double passed = census.counts[0];
    for (int k = 0, place = 0; k < followers.length; k++) {
      while (site.album().plant(k) >= passed) passed += census.counts[++place];
      followers[k] = census.states[place];
    }
  }

  @Override
  int follower(int number) {
    return followers[number];
  }

  @Override
  void move(StepContext stage) {
    Occupancy census = ledger.census;
    if (unfollowed.length < census.size) unfollowed = new int[census.states.length];
    for (int place = 0; place < census.size; place++)
      unfollowed[place] = (int) census.counts[place];
    int[] places = new int[followers.length];
    for (int k = 0; k < places.length; k++) {
      places[k] = census.placeOf(followers[k]);
      unfollowed[places[k]]--;
    }
    SuccessorTable fans = tables.at(stage.tick).orElse(null);
    overStates(
        (from, to, part, bench) -> {
          if (fans != null) splitOnce(stage, fans, from, to, part, bench);
          for (int place = from; fans == null && place < to; place++)
            splitTwice(stage, place, part, bench);
          for (int k = 0; k < places.length; k++) {
            if (places[k] < from || places[k] >= to) continue;
            law(stage, places[k], bench);
            followers[k] =
                take(
                    stage,
                    places[k],
                    FixedPointCdf.pick(bench.chances, FixedPointCdf.draw(part.noise())),
                    1,
                    part,
                    bench);
          }
        });
  }

  private void splitOnce(
      StepContext stage, SuccessorTable fans, int from, int to, Part part, Workspace bench) {
    double[] efforts = new double[fans.actions];
    double[] expected = new double[fans.actions];
    SuccessorCosts onward = new SuccessorCosts(stage, fans.width);
    int[] counts = new int[fans.width];
    for (int place = from; place < to; place++) {
      int x = ledger.census.states[place];
      SuccessorTable.Successors fan = fans.fans[x];
      law(stage, place, bench);
      if (mayTakeForbidden(stage, x, bench)) {
        splitTwice(stage, place, part, bench);
        continue;
      }
      efforts(stage, x, bench.chances, efforts, 0);
      for (int u = 0; u < expected.length; u++) expected[u] += unfollowed[place] * bench.chances[u];
      onward.weigh(fan, bench.chances, fan.chances(), efforts, 0);
      CountSampler.multinomial(
          unfollowed[place], onward.weights, fan.next().length, part.noise(), counts);
      for (int entry = 0; entry < fan.next().length; entry++)
        onward.flow(fan, entry, place, counts[entry], part.flows());
    }
    for (int u = 0; u < expected.length; u++) part.flows().actions[u] += expected[u];
  }

  /** Whether the law on the bench may break a forbid, so that its actions must be counted. */
  private static boolean mayTakeForbidden(StepContext stage, int x, Workspace bench) {
    for (int u = 0; u < bench.chances.length; u++) {
      if (bench.chances[u] > 0 && bench.breaches.suspects(stage, x, u)) return true;
    }
    return false;
  }

  private void splitTwice(StepContext stage, int place, Part part, Workspace bench) {
    law(stage, place, bench);
    int[] counts = new int[bench.chances.length];
    CountSampler.multinomial(unfollowed[place], bench.chances, counts.length, part.noise(), counts);
    for (int u = 0; u < counts.length; u++) {
      if (counts[u] > 0) take(stage, place, u, counts[u], part, bench);
    }
  }

  /** Moves agents that took one action by the law on the bench. Returns where the last one went. */
  private int take(StepContext stage, int place, int u, int agents, Part part, Workspace bench) {
    int x = ledger.census.states[place];
    FiniteStageCost tariff = stage.tariff();
    Noise noise = part.noise();
    world.actions.point(u, bench.action, 0);
    if (watchesActions)
      bench.checkConditions(
          stage.t, asColumns(world.states.point(x)), asColumns(bench.action), 1, score);
    bench.breaches.action(stage, x, u, agents, score);
    part.flows().actions[u] += agents;
    Move move =
        new Move(
            stage,
            place,
            x,
            u,
            bench.action,
            stage.charged ? tariff.effort(x, u, Math.log(bench.chances[u])) : 0,
            part.flows(),
            bench.breaches,
            score);
    BooleanKernel network = tariff.network();
    Row row = bench.row;
    if (network != null && agents < network.rowSize() / 8) {
      for (int i = 0; i < agents; i++) {
        int next = network.draw(x, u, noise);
        move.add(next, network.probability(x, u, next), 1);
      }
    } else {
      tariff.row(x, u, bench.action, row);
      spread(move, row, agents, noise);
    }
    return part.flows().to[part.flows().size - 1];
  }

  private static void spread(Move move, Row row, int agents, Noise noise) {
    if (agents == 1) {
      int entry = row.draw(noise);
      move.add(row.index(entry), row.value(entry), 1);
      return;
    }
    double[] chances = row.values();
    int[] counts = new int[chances.length];
    CountSampler.multinomial(agents, chances, chances.length, noise, counts);
    for (int entry = 0; entry < counts.length; entry++) {
      if (counts[entry] > 0) move.add(row.index(entry), chances[entry], counts[entry]);
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Move(
      StepContext stage,
      int place,
      int x,
      int u,
      double[] action,
      double effort,
      Flows flows,
      BreachDetector breaches,
      RunTotals score) {
    void add(int next, double chance, int count) {
      double cost = stage.charged ? effort + stage.tariff().move(x, u, action, next, chance) : 0;
      flows.add(place, next, count, cost, cost * cost);
      breaches.move(stage.t + 1, x, u, next, count, score);
    }
  }

  private static double[][] asColumns(double[] point) {
    return Arrays.stream(point).mapToObj(value -> new double[] {value}).toArray(double[][]::new);
  }
}
