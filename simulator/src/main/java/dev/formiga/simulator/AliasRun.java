package dev.formiga.simulator;

import dev.formiga.control.compute.Parallel;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.simulator.draw.AliasRows;
import dev.formiga.simulator.draw.RandomBits;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/** Flows counted agent by agent: each draws its action and its move at once, by c(u|x)·s(x'|x,u). */
final class AliasRun extends FlowRun {
  private static final int BLOCK = RandomBits.BLOCK;

  /** A thread claims this many blocks at a time. */
  private static final int CLAIM = 8;

  private static final long ONE_AGENT = 1L << Integer.SIZE;

  private final Fans fans;
  private final AliasRows rows;
  private final int bits;
  private final int[][] blocks;
  private final long[] keys;
  private final Noise noise;

  /** For each thread, by state, action and entry of the fan: agents · 2³² + the next state. */
  private final long[][] cells;

  private double[] efforts = new double[0];

  AliasRun(Site site, Senses senses, Fans fans) {
    super(site, senses);
    this.fans = fans;
    rows = new AliasRows(fans.fans.length, fans.actions * fans.width);
    bits = AliasRows.bits(fans.actions * fans.width);
    noise = site.noise(World.Use.PLANTS, 1);
    blocks = new int[(world.agents - 1) / BLOCK + 1][];
    Arrays.setAll(blocks, k -> new int[Math.min(BLOCK, world.agents - k * BLOCK)]);
    keys = new long[blocks.length];
    place();
    cells = new long[Math.min(Parallel.threads(), (blocks.length - 1) / CLAIM + 1)][];
    cells[0] = new long[fans.fans.length << bits];
    for (int x = 0; x < fans.fans.length; x++) {
      int[] next = fans.fans[x].next();
      for (int at = 0; at < fans.actions * next.length; at++) cells[0][x << bits | at] = next[at % next.length];
    }
    for (int k = 1; k < cells.length; k++) cells[k] = cells[0].clone();
  }

  /** Agents are alike, so they may as well start in the order of their states. */
  private void place() {
    Census census = ledger.census;
    for (int place = 0, agent = 0; place < census.size; place++) {
      for (int end = agent + (int) census.counts[place]; agent < end; ) {
        int count = Math.min(end - agent, BLOCK - agent % BLOCK);
        Arrays.fill(
            blocks[agent / BLOCK], agent % BLOCK, agent % BLOCK + count, census.states[place]);
        agent += count;
      }
    }
  }

  

  @Override
  int follower(int number) {
    int agent = site.album().plant(number);
    return blocks[agent / BLOCK][agent % BLOCK];
  }

  @Override
  void move(Stage stage) {
    Census census = ledger.census;
    if (efforts.length < census.size * fans.actions)
      efforts = new double[census.states.length * fans.actions];
    overStates(
        (from, to, part, bench) -> {
          double[] joint = new double[fans.actions * fans.width];
      for (int place = from; place < to; place++) {
        Fans.Fan fan = fans.fans[census.states[place]];
        law(stage, place, bench);
        fan.join(bench.chances, joint);
        rows.set(census.states[place], joint, fan.chances().length);
            efforts(stage, census.states[place], bench.chances, efforts, place * fans.actions);
          }
        });
    Arrays.setAll(keys, k -> noise.nextLong());
    
    AtomicInteger claimed = new AtomicInteger();
    Parallel.forEach(cells.length, thread -> walk( cells[thread], claimed));
    overStates((from, to, part, bench) -> collect(stage, from, to, part.flows()));
  }

  private void walk( long[] counted, AtomicInteger claimed) {
    int[] random = new int[BLOCK];
    int[] scratch = new int[BLOCK];
    for (int first = claimed.getAndAdd(CLAIM);
        first < blocks.length;
        first = claimed.getAndAdd(CLAIM)) {
      for (int k = first; k < Math.min(blocks.length, first + CLAIM); k++) {
        RandomBits.fill(keys[k], random);
        rows.draw(blocks[k], random, scratch);
        land(blocks[k], counted);
      }
    }
  }

  /** Counts each agent in its cell, and replaces the cell by the state that it leads to. */
  private static void land(int[] agents, long[] counted) {
    for (int i = 0; i < agents.length; i++) {
      long cell = counted[agents[i]];
      counted[agents[i]] = cell + ONE_AGENT;
      agents[i] = (int) cell;
    }
  }

  /** Empties the threads' cells into flows. */
  private void collect(Stage stage, int from, int to, Flows flows) {
    double[] joint = new double[fans.actions * fans.width];
    int[] counts = new int[joint.length];
    for (int place = from; place < to; place++) {
      int x = ledger.census.states[place];
      Fans.Fan fan = fans.fans[x];
      int width = fan.next().length;
      Arrays.fill(counts, 0);
      for (long[] counted : cells) empty(counted, x << bits, fan.chances().length, counts);
      for (int u = 0, at = 0; u < fans.actions; u++) {
        int taken = 0;
        for (int entry = 0; entry < width; entry++, at++) {
          joint[at] = counts[at];
          taken += counts[at];
        }
        flows.actions[u] += taken;
      }
      for (int entry = 0; entry < width; entry++) {
        int count = (int) fan.sum(joint, entry);
        if (count > 0) flow(stage, fan, entry, joint, efforts, place * fans.actions, place, count, flows);
      }
    }
  }

  private static void empty(long[] counted, int first, int size, int[] counts) {
    for (int at = 0; at < size; at++) {
      counts[at] += (int) (counted[first + at] >>> Integer.SIZE);
      counted[first + at] &= ONE_AGENT - 1;
    }
  }
}
