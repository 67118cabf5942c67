package dev.formiga.simulator;

import dev.formiga.control.compute.Parallel;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.simulator.draw.AliasRows;
import dev.formiga.simulator.draw.RandomBits;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/** Flows counted agent by agent: each draws its action and then its move, from alias tables. */
final class AliasRun extends FlowRun {
  private static final int BLOCK = RandomBits.BLOCK;

  /** A thread claims this many blocks at a time. */
  private static final int CLAIM = 8;

  private static final long ONE_AGENT = 1L << Integer.SIZE;

  private final Fans fans;
  private final AliasRows law;
  private final int actionBits;
  private final int entryBits;
  private final int[][] blocks;
  private final long[] keys;
  private final Noise noise;

  /** For each thread, by state, action and entry of the fan: agents · 2³² + the next state. */
  private final long[][] cells;

  private double[] efforts = new double[0];

  AliasRun(Site site, Senses senses, Fans fans) {
    super(site, senses);
    this.fans = fans;
    law = new AliasRows(fans.fans.length, fans.actions);
    actionBits = AliasRows.bits(fans.actions);
    entryBits = AliasRows.bits(fans.width);
    noise = site.noise(World.Use.PLANTS, 1);
    blocks = new int[(world.agents - 1) / BLOCK + 1][];
    Arrays.setAll(blocks, k -> new int[Math.min(BLOCK, world.agents - k * BLOCK)]);
    keys = new long[2 * blocks.length];
    place();
    cells = new long[Math.min(Parallel.threads(), (blocks.length - 1) / CLAIM + 1)][];
    cells[0] = new long[fans.fans.length << actionBits << entryBits];
    for (int x = 0; x < fans.fans.length; x++) {
      int[] next = fans.fans[x].next();
      for (int u = 0; u < fans.actions; u++) {
        for (int entry = 0; entry < next.length; entry++)
          cells[0][cell(x, u) + entry] = next[entry];
      }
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

  private int cell(int x, int u) {
    return (x << actionBits | u) << entryBits;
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
          for (int place = from; place < to; place++) {
            law(stage, place, bench);
            law.set(census.states[place], bench.chances, 0, fans.actions);
            efforts(stage, census.states[place], bench.chances, efforts, place * fans.actions);
          }
        });
    Arrays.setAll(keys, k -> noise.nextLong());
    AliasRows moves = fans.moves();
    AtomicInteger claimed = new AtomicInteger();
    Parallel.forEach(cells.length, thread -> walk(moves, cells[thread], claimed));
    overStates((from, to, part, bench) -> collect(stage, from, to, part.flows()));
  }

  private void walk(AliasRows moves, long[] counted, AtomicInteger claimed) {
    int[] random = new int[BLOCK];
    int[] scratch = new int[BLOCK];
    for (int first = claimed.getAndAdd(CLAIM);
        first < blocks.length;
        first = claimed.getAndAdd(CLAIM)) {
      for (int k = first; k < Math.min(blocks.length, first + CLAIM); k++) {
        RandomBits.fill(keys[2 * k], random);
        law.draw(blocks[k], random, scratch);
        RandomBits.fill(keys[2 * k + 1], random);
        moves.draw(blocks[k], random, scratch);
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
    int[] onward = new int[fans.width];
    for (int place = from; place < to; place++) {
      int x = ledger.census.states[place];
      Fans.Fan fan = fans.fans[x];
      int width = fan.next().length;
      Arrays.fill(onward, 0);
      for (int u = 0; u < fans.actions; u++) {
        int taken = 0;
        for (int entry = 0; entry < width; entry++) {
          int count = empty(cell(x, u) + entry);
          joint[u * width + entry] = count;
          onward[entry] += count;
          taken += count;
        }
        flows.actions[u] += taken;
      }
      for (int entry = 0; entry < width; entry++) {
        if (onward[entry] > 0)
          flow(
              stage, fan, entry, joint, efforts, place * fans.actions, place, onward[entry], flows);
      }
    }
  }

  private int empty(int cell) {
    int count = 0;
    for (long[] counted : cells) {
      count += (int) (counted[cell] >>> Integer.SIZE);
      counted[cell] &= ONE_AGENT - 1;
    }
    return count;
  }
}
