package dev.formiga.simulator;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.simulator.draw.AliasRows;
import dev.formiga.simulator.draw.RandomBits;
import java.util.Arrays;

/**
 * Flows counted agent by agent: each draws its action and its move at once, by c(u|x)·s(x'|x,u).
 */
final class AliasRun extends FlowRun {
  private static final int BLOCK = RandomBits.BLOCK;

  /** Fewer blocks than this are not worth a thread. */
  private static final int LEAST_BLOCKS = 16;

  private static final long ONE_AGENT = 1L << Integer.SIZE;

  private final SuccessorTable fans;
  private final AliasRows rows;
  private final int outcomes;
  private final int bits;
  private final int[][] blocks;
  private final long[] keys;
  private final Noise noise;
  private final Lane[] lanes;
  private double[] efforts = new double[0];

  /**
   * One thread's share of the agents. It has its own copy of all that it looks up, since memory
   * that another core has just written is slow to read at random.
   */
  private final class Lane {
    final AliasRows own = new AliasRows(fans.fans.length, outcomes);
    final int[] random = new int[BLOCK];
    final int[] scratch = new int[BLOCK];

    /** By state and outcome: agents · 2³² + the next state. */
    final long[] cells = new long[fans.fans.length << bits];

    /** The step's agents, by place in the census and outcome. */
    int[] counts = new int[0];

    Lane() {
      for (int x = 0; x < fans.fans.length; x++) {
        int[] next = fans.fans[x].next();
        for (int at = 0; at < fans.actions * next.length; at++)
          cells[x << bits | at] = next[at % next.length];
      }
    }

    void walk(int from, int to) {
      Occupancy census = ledger.census;
      own.copy(rows, census.states, census.size);
      for (int k = from; k < to; k++) {
        RandomBits.fill(keys[k], random);
        own.draw(blocks[k], random, scratch);
        land(blocks[k], cells);
      }
      if (counts.length < census.size * outcomes)
        counts = new int[Math.min(fans.fans.length, 2 * census.size) * outcomes];
      for (int place = 0; place < census.size; place++)
        empty(cells, census.states[place] << bits, counts, place * outcomes, outcomes);
    }
  }

  AliasRun(RunContext site, SensorModel senses, SuccessorTable fans) {
    super(site, senses);
    this.fans = fans;
    outcomes = fans.actions * fans.width;
    rows = new AliasRows(fans.fans.length, outcomes);
    bits = AliasRows.bits(outcomes);
    noise = site.noise(TrialContext.Use.PLANTS, 1);
    blocks = new int[(world.agents - 1) / BLOCK + 1][];
    Arrays.setAll(blocks, k -> new int[Math.min(BLOCK, world.agents - k * BLOCK)]);
    keys = new long[blocks.length];
    place();
    int affordable = Math.max(2, world.agents / 8 / (fans.fans.length << bits));
    lanes =
        new Lane
            [Math.min(
                Math.min(Parallel.threads(), affordable), (blocks.length - 1) / LEAST_BLOCKS + 1)];
    Arrays.setAll(lanes, k -> new Lane());
  }

  /** Agents are alike, so they may as well start in the order of their states. */
  private void place() {
    Occupancy census = ledger.census;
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
  void move(StepContext stage) {
    Occupancy census = ledger.census;
    if (efforts.length < census.size * fans.actions)
      efforts = new double[census.states.length * fans.actions];
    overStates(
        (from, to, part, bench) -> {
          double[] joint = new double[fans.actions * fans.width];
          for (int place = from; place < to; place++) {
            SuccessorTable.Successors fan = fans.fans[census.states[place]];
            law(stage, place, bench);
            fan.join(bench.chances, joint);
            rows.set(census.states[place], joint, fan.chances().length);
            efforts(stage, census.states[place], bench.chances, efforts, place * fans.actions);
          }
        });
    Arrays.setAll(keys, k -> noise.nextLong());

    Parallel.forEach(
        lanes.length,
        k ->
            lanes[k].walk(
                k * blocks.length / lanes.length, (k + 1) * blocks.length / lanes.length));
    overStates((from, to, part, bench) -> collect(stage, from, to, part.flows(), bench));
  }

  /** Counts each agent in its cell, and replaces the cell by the state that it leads to. */
  private static void land(int[] agents, long[] counted) {
    for (int i = 0; i < agents.length; i++) {
      long cell = counted[agents[i]];
      counted[agents[i]] = cell + ONE_AGENT;
      agents[i] = (int) cell;
    }
  }

  private static void empty(long[] cells, int first, int[] counts, int offset, int size) {
    for (int at = 0; at < size; at++) {
      counts[offset + at] = (int) (cells[first + at] >>> Integer.SIZE);
      cells[first + at] &= ONE_AGENT - 1;
    }
  }

  /** Adds up the lanes' counts as flows. */
  private void collect(StepContext stage, int from, int to, Flows flows, Workspace bench) {
    double[] joint = new double[outcomes];
    double[] ones = new double[fans.actions];
    Arrays.fill(ones, 1);
    SuccessorCosts onward = new SuccessorCosts(stage, fans.width);
    int[] counts = new int[(to - from) * outcomes];
    for (Lane lane : lanes) {
      for (int i = 0; i < counts.length; i++) counts[i] += lane.counts[from * outcomes + i];
    }
    for (int place = from; place < to; place++) {
      SuccessorTable.Successors fan = fans.fans[ledger.census.states[place]];
      int width = fan.next().length;
      for (int u = 0, at = 0; u < fans.actions; u++) {
        int taken = 0;
        for (int entry = 0; entry < width; entry++, at++) {
          int count = counts[(place - from) * outcomes + at];
          joint[at] = count;
          taken += count;
        }
        flows.actions[u] += taken;
        bench.breaches.action(stage, ledger.census.states[place], u, taken, score);
      }
      onward.weigh(fan, ones, joint, efforts, place * fans.actions);
      for (int entry = 0; entry < width; entry++)
        onward.flow(fan, entry, place, (int) onward.weights[entry], flows);
    }
  }
}
