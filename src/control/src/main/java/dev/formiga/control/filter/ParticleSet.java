package dev.formiga.control.filter;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.internal.numerics.Columns;
import dev.formiga.control.internal.threads.CoreAffinity;
import dev.formiga.control.internal.threads.Parallel;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;

/** Weighted points in blocks of a fixed size, so that no sum depends on the number of threads. */
final class ParticleSet {
  final ParticleBlock[] blocks;
  final int count;
  final int workers;
  final double[] mean;
  final double[] std;

  /** ln Σw; −∞ if no point has any weight, and then nothing else is meaningful. */
  double logMass;

  /** (Σw)²/Σw². */
  double ess;

  private final double[][] scratch;
  private ParticleBlock heaviest;
  private double level;
  private double mass; // of exp(logWeight − level)

  ParticleSet(int dimension, int count) {
    this.count = count;
    blocks = new ParticleBlock[(count + Points.BLOCK - 1) / Points.BLOCK];
    for (int b = 0; b < blocks.length; b++) {
      int first = b * Points.BLOCK;
      blocks[b] = new ParticleBlock(first, dimension, Math.min(Points.BLOCK, count - first));
    }
    heaviest = blocks[0];
    workers = Math.max(1, Math.min(Parallel.threads(), blocks.length / 8));
    scratch = new double[workers][Points.BLOCK];
    mean = new double[dimension];
    std = new double[dimension];
  }

  /** Runs a task on each block, with the number of the worker that runs it. */
  void forEach(ObjIntConsumer<ParticleBlock> task) {
    CoreAffinity.forEach(blocks.length, workers, (b, worker) -> task.accept(blocks[b], worker));
  }

  /** A worker's own array, as long as a block. */
  double[] scratch(int worker) {
    return scratch[worker];
  }

  /** Combines the sums of the blocks into those of the whole set. */
  void pool() {
    level = Double.NEGATIVE_INFINITY;
    for (ParticleBlock block : blocks) level = Math.max(level, block.level);
    logMass = level;
    if (level == Double.NEGATIVE_INFINITY) return;
    mass = 0;
    double squares = 0;
    double greatest = 0;
    for (ParticleBlock block : blocks) {
      double scale = Math.exp(block.level - level);
      double share = scale * block.mass;
      if (share > greatest) heaviest = block;
      greatest = Math.max(greatest, share);
      if (share == 0) continue;
      for (int v = 0; v < mean.length; v++) {
        double gap = block.mean[v] - mean[v];
        std[v] =
            scale * block.scatter[v]
                + (mass == 0 ? 0 : std[v] + gap * gap * (mass / (mass + share)) * share);
        mean[v] = mass == 0 ? block.mean[v] : mean[v] + gap * (share / (mass + share));
      }
      mass += share;
      squares += scale * scale * block.squares;
    }
    for (int v = 0; v < mean.length; v++) std[v] = Math.sqrt(std[v] / mass);
    logMass += Math.log(mass);
    ess = Math.min(count, mass * mass / squares);
  }

  /** Copies the heaviest point of the heaviest block. */
  void heaviest(double[] point) {
    heaviest.points.get(heaviest.heaviest(), point);
  }

  /** What a block's own weights are multiplied by, so that those of the whole set sum to 1. */
  double scale(ParticleBlock block) {
    return Math.exp(block.level - level) / mass;
  }

  /** Writes all the weights, which sum to 1. */
  void weights(double[] out) {
    forEach(
        (block, worker) -> {
          block.weights(level, scratch[worker]);
          Columns.affine(1 / mass, scratch[worker], 0, scratch[worker], block.count());
          System.arraycopy(scratch[worker], 0, out, block.first, block.count());
        });
  }

  /** Writes one variable of all the points. */
  void column(int variable, double[] out) {
    for (ParticleBlock block : blocks)
      System.arraycopy(block.points.state[variable], 0, out, block.first, block.count());
  }

  /** How many points so far lost their weight because an expression was undefined there. */
  long dropped() {
    return Arrays.stream(blocks).mapToLong(block -> block.dropped).sum();
  }
}
