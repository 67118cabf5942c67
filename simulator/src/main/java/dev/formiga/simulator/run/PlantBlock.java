package dev.formiga.simulator.run;

import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.model.plants.bool.BooleanKernel;
import dev.formiga.simulator.context.FiniteStageCost;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.metrics.RunTotals;
import dev.formiga.simulator.metrics.StepStats;

/** A block of plants, each with its state and the cost of its path so far. */
public final class PlantBlock {
  public final Points points;

  /** On a finite plant, the member nearest to each state, or −1 if the state is not finite. */
  public final int[] members;

  /** Whether some state lies where the law does not reach. */
  public boolean strays;

  public final double[] costs;
  private final RunContext site;
  private final TrialContext world;
  private final int first;
  private final Noise noise;

  public PlantBlock(RunContext site, InitialStateSampler start, int first, int count) {
    this.site = site;
    this.first = first;
    world = site.world();
    noise = site.noise(TrialContext.Use.PLANTS, first);
    points = new Points(world.states.dimension(), world.varied.size(), count);
    members = new int[world.isFinite() ? count : 0];
    costs = new double[world.isCharged() ? count : 0];
    start.draw(points, noise);
    for (int k = 0; k < world.varied.size(); k++) {
      double nominal = world.plant.constants().getOrDefault(world.varied.get(k), 0.0);
      double spread = world.scenario.simulation().vary().getOrDefault(world.varied.get(k), 0.0);
      for (int i = 0; i < count; i++)
        points.constants[k][i] = nominal * (1 + spread * (2 * noise.nextDouble() - 1));
    }
    locate(new double[world.states.dimension()]);
  }

  private void locate(double[] point) {
    strays = false;
    for (int i = 0; i < members.length; i++) {
      points.get(i, point);
      members[i] = world.states.locate(point);
      if (members[i] >= 0) continue;
      strays = true;
      members[i] = world.states.nearest(point);
    }
  }

  /** Adds the states to a tally and the album, and watches for the conditions on them. */
  public void observe(StepContext stage, Workspace bench, StepStats tally, RunTotals score) {
    int count = points.count();
    world.channels.addStates(tally, points.state, null, count, stage.centre);
    bench.checkConditions(stage.t, points.state, null, count, score);
    bench.breaches.states(stage.t, points.state, null, count, score);
    if (world.isFinite()) site.album().count(stage.t, members, null, count);
    else site.album().sample(stage.t, site.run(), first, points.state, count);
    if (world.track == null) return;
    double[] outputs = bench.outputs(points);
    double[] listed = world.track.output().values();
    double sum = 0;
    for (int i = 0; i < count; i++)
      sum += outputs != null ? outputs[i] : members[i] < 0 ? Double.NaN : listed[members[i]];
    tally.add(world.channels.output, sum / count, count);
  }

  /** w·ln(c/C) for an action taken at one plant's state. A chance of NaN is not charged. */
  public double effort(
      StepContext stage, Workspace bench, int item, double[] action, double logChance) {
    if (Double.isNaN(logChance)) return 0;
    if (!world.isFinite()) return bench.linear().effort(action, logChance);
    return members[item] < 0
        ? Double.POSITIVE_INFINITY
        : stage.tariff().effort(members[item], world.actions.nearest(action), logChance);
  }

  /** Moves each plant under its action, given as [variable][item], and charges it for the move. */
  public void move(StepContext stage, Workspace bench, double[][] actions) {
    if (world.onGrid) {
      for (int i = 0; i < members.length; i++)
        moveOnGrid(stage, bench, i, column(actions, i, bench.action));
      return;
    }
    int[] before = stage.charged ? members.clone() : members;
    double[][] was = new double[stage.charged && !world.isFinite() ? points.state.length : 0][];
    for (int v = 0; v < was.length; v++) was[v] = points.state[v].clone();
    bench.dynamics().move(stage.tick, points, actions, noise);
    locate(bench.state);
    for (int i = 0; stage.charged && i < costs.length; i++) {
      double[] action = column(actions, i, bench.action);
      if (!world.isFinite()) {
        costs[i] +=
            bench
                .linear()
                .move(column(was, i, bench.state), action, column(points.state, i, bench.next));
      } else if (before[i] < 0 || members[i] < 0) {
        costs[i] = Double.POSITIVE_INFINITY;
      } else {
        costs[i] +=
            stage.tariff().roundedMove(before[i], member(action), action, members[i], bench.row);
      }
    }
  }

  private void moveOnGrid(StepContext stage, Workspace bench, int item, double[] action) {
    int x = members[item];
    int u = member(action);
    FiniteStageCost tariff = stage.tariff();
    BooleanKernel network = tariff.network();
    double chance;
    if (network != null) {
      members[item] = network.draw(x, u, noise);
      chance = network.probability(x, u, members[item]);
    } else {
      tariff.row(x, u, action, bench.row);
      int entry = bench.row.draw(noise);
      members[item] = bench.row.index(entry);
      chance = bench.row.value(entry);
    }
    if (stage.charged) costs[item] += tariff.move(x, u, action, members[item], chance);
    world.point(members[item], bench.next);
    points.set(item, bench.next);
  }

  private int member(double[] action) {
    return world.scenario.isAveraged() ? -1 : world.actions.nearest(action);
  }

  /** Copies one item out of columns, and returns the copy. */
  public static double[] column(double[][] columns, int item, double[] point) {
    for (int v = 0; v < point.length; v++) point[v] = columns[v][item];
    return point;
  }
}
