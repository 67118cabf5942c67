package dev.formiga.control.solve.moments;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.dynamics.InitialStateSampler;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.runtime.law.Sampler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Seeded agents of each class on the true plant. They show what a real fleet's outputs do where its
 * states are not exactly normal. The result does not depend on the number of threads.
 */
final class FleetSample {
  /** Any seed will do that a simulation is unlikely to have, so that a trial is independent. */
  private static final long SEED = 0x6d6f6d656e7473L;

  private final Fleet fleet;
  private final List<FleetOutput> outputs;
  private final List<Block> blocks = new ArrayList<>();

  /** The number of points of each class. */
  private final int[] counts;

  /** The step at which the points stand. */
  private int now;

  /**
   * What an output does during one move, with d as one agent's deviation from its class's mean.
   *
   * @param variance the mean of d² over all agents
   * @param fourth the mean of d⁴
   * @param error the variance of the sample's own error in the mean
   */
  record Measured(
      double mean,
      double variance,
      double fourth,
      double error,
      double least,
      double greatest,
      int points) {
    private static final Measured NOTHING =
        new Measured(0, 0, 0, 0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 0);

    private static Measured of(double[] values) {
      double mean = Vectors.sum(values) / values.length;
      double second = 0;
      double fourth = 0;
      double least = values[0];
      double greatest = least;
      for (double value : values) {
        double square = (value - mean) * (value - mean);
        second += square;
        fourth += square * square;
        if (value < least) least = value;
        if (value > greatest) greatest = value;
      }
      double variance = second / (values.length - 1);
      return new Measured(
          mean,
          variance,
          fourth / values.length,
          variance / values.length,
          least,
          greatest,
          values.length);
    }

    private Measured plus(double share, Measured part) {
      return new Measured(
          mean + share * part.mean,
          variance + share * part.variance,
          fourth + share * part.fourth,
          error + share * share * part.error,
          Math.min(least, part.least),
          Math.max(greatest, part.greatest),
          points + part.points);
    }
  }

  /**
   * Draws the first states.
   *
   * @param counts about how many points each class has
   * @param samplers makes a sampler of a class's actions, whose step is that of the run. An agent
   *     that gets no action keeps its last
   */
  FleetSample(Fleet fleet, List<FleetOutput> outputs, int[] counts, IntFunction<Sampler> samplers) {
    this.fleet = fleet;
    this.outputs = outputs;
    this.counts = new int[counts.length];
    for (int c = 0; c < counts.length; c++) {
      TruePlant plant = new TruePlant(fleet.agents.get(c).scenario);
      InitialStateSampler start = plant.start();
      Dynamics dynamics = plant.dynamics();
      for (; this.counts[c] < counts[c]; this.counts[c] += Points.BLOCK)
        blocks.add(new Block(c, blocks.size(), start, dynamics.copy(), samplers.apply(c)));
    }
  }

  /** Takes some more moves, and gives what each output did, by output and then by move. */
  Measured[][] advance(int moves) {
    Measured[][] sums = new Measured[outputs.size()][moves];
    for (Measured[] row : sums) Arrays.fill(row, Measured.NOTHING);
    // Blocks are taken a few at a time, so that only those few hold their results.
    int batch = 4 * Parallel.threads();
    for (int first = 0; first < blocks.size(); first += batch) {
      List<Block> some = blocks.subList(first, Math.min(blocks.size(), first + batch));
      Measured[][][] parts = new Measured[some.size()][][];
      Parallel.forEach(parts.length, b -> parts[b] = some.get(b).advance(moves));
      for (int b = 0; b < parts.length; b++) {
        int c = some.get(b).agentClass;
        double share = fleet.shares[c] * Points.BLOCK / counts[c];
        for (int k = 0; k < sums.length; k++) {
          for (int i = 0; i < moves; i++) sums[k][i] = sums[k][i].plus(share, parts[b][k][i]);
        }
      }
    }
    now += moves;
    return sums;
  }

  private final class Block {
    private final int agentClass;
    private final Dynamics dynamics;
    private final Sampler sampler;
    private final Noise noise;
    private final Points points;
    private final double[][] actions;

    Block(int c, int index, InitialStateSampler start, Dynamics dynamics, Sampler sampler) {
      this.dynamics = dynamics;
      this.sampler = sampler;
      agentClass = c;
      noise = new Noise(SEED, index);
      Variables variables = fleet.agents.get(c).variables;
      points = new Points(variables.n(), Points.BLOCK);
      actions = new double[variables.width() - variables.n()][Points.BLOCK];
      start.draw(points, noise);
    }

    Measured[][] advance(int moves) {
      Measured[][] measured = new Measured[outputs.size()][moves];
      double[] values = new double[Points.BLOCK];
      for (int i = 0; i < moves; i++) {
        int move = fleet.scenario.schedule().move(now + i);
        act(now + i);
        for (boolean beforeMoving : new boolean[] {true, false}) {
          if (!beforeMoving) dynamics.move(move, points, actions, noise);
          for (int k = 0; k < measured.length; k++) {
            if (outputs.get(k).namesAction != beforeMoving) continue;
            outputs.get(k).evaluate(agentClass, move, points, actions, values);
            measured[k][i] = Measured.of(values);
          }
        }
      }
      return measured;
    }

    /** The draws have a stream of their own, so that the plant's noise is the same for any law. */
    private void act(int t) {
      Noise draws = new Noise(noise.nextLong(), 0);
      double[] state = new double[points.state.length];
      double[] action = new double[actions.length];
      for (int i = 0; i < Points.BLOCK; i++) {
        points.get(i, state);
        if (!sampler.sample(t, state, draws, action)) continue;
        for (int j = 0; j < action.length; j++) actions[j][i] = action[j];
      }
    }
  }
}
