package dev.formiga.control.model.plants.equations;

import dev.formiga.control.dynamics.Noise;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Evaluates one variable's move at chosen pairs (x, u), each with a draw of the random variables.
 */
final class MoveSample {
  /** The most pairs in one block. */
  private static final int CAPACITY = 512;

  private final EquationsPlant plant;
  private final int variable;
  private final SlotBlock block;
  private final RandomWeights weights;
  private final NextMoments moments;
  private final Noise noise = new Noise(0, 0);

  /** What one pair gives. */
  interface Visitor {
    void visit(int state, int action, double present, double mean, double std);
  }

  MoveSample(EquationsPlant plant, int variable) {
    this.plant = plant;
    this.variable = variable;
    List<String> slots = plant.slotsWithRandom();
    block = new SlotBlock(slots, slots.size() - 1, CAPACITY);
    weights = new RandomWeights(plant, block);
    moments = new NextMoments(plant, block, variable);
  }

  /** Visits the moves from step t of the pairs that are numbered x·actions + u. */
  void visit(int t, long[] pairs, Visitor visitor) {
    int actions = plant.actions().size();
    block.setStep(t);
    for (int first = 0; first < pairs.length; first += CAPACITY) {
      block.count = Math.min(CAPACITY, pairs.length - first);
      for (int i = 0; i < block.count; i++) {
        long pair = pairs[first + i];
        block.set(i, 0, plant.states().point((int) (pair / actions)));
        block.set(i, plant.states().dimension(), plant.actions().point((int) (pair % actions)));
      }
      weights.draw(noise);
      moments.evaluate();
      double[] means = moments.mean(variable);
      double[] stds = moments.std(variable);
      for (int i = 0; i < block.count; i++) {
        long pair = pairs[first + i];
        visitor.visit(
            (int) (pair / actions),
            (int) (pair % actions),
            block.columns[variable][i],
            means[i],
            stds[i]);
      }
    }
  }

  /** The numbers of all of a plant's pairs, or of an even sample if there are too many. */
  static long[] pairs(EquationsPlant plant, int most) {
    long pairs = (long) plant.states().size() * plant.actions().size();
    long stride = pairs <= most ? 1 : 2_654_435_761L; // A prime stride samples evenly.
    return LongStream.range(0, Math.min(pairs, most)).map(i -> i * stride % pairs).toArray();
  }
}
