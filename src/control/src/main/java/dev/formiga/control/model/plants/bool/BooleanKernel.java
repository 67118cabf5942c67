package dev.formiga.control.model.plants.bool;

import dev.formiga.control.internal.threads.Parallel;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.kernel.Row;
import dev.formiga.control.model.plants.bool.BooleanPlant.Choice;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * A Boolean network's step in two stages: the rules, then independent flips. The flips average V
 * one gene at a time, in n·2ⁿ operations; the rules then only branch on genes whose rules disagree.
 */
final class BooleanKernel extends Kernel {
  /**
   * Bit i of entry k is bit k of the number i. So one word gives a variable at 64 pairs at once.
   */
  private static final long[] LOW_BITS = {
    0xAAAAAAAAAAAAAAAAL,
    0xCCCCCCCCCCCCCCCCL,
    0xF0F0F0F0F0F0F0F0L,
    0xFF00FF00FF00FF00L,
    0xFFFF0000FFFF0000L,
    0xFFFFFFFF00000000L
  };

  private final int genes;
  private final double flip;

  /**
   * Truth tables, as [gene's bit][rule][word]. Bit u·states + x is the rule's value at that pair.
   */
  private final long[][][] tables;

  /** The probability of each rule, as [gene's bit][rule]. */
  private final double[][] probabilities;

  /** For each pair, a bit for each gene that all its rules switch on. */
  private final int[] on;

  /** For each pair, a bit for each gene whose rules disagree. */
  private final int[] undecidedGenes;

  BooleanKernel(List<List<Choice>> choices, int inputs, double flip) {
    super(1 << choices.size(), 1 << inputs);
    this.genes = choices.size();
    this.flip = flip;
    on = new int[states() * actions()];
    undecidedGenes = new int[on.length];
    int words = (on.length + 63) / 64;
    tables = new long[genes][][];
    probabilities = new double[genes][];
    for (int bit = 0; bit < genes; bit++) {
      List<Choice> rules = choices.get(genes - 1 - bit);
      tables[bit] = new long[rules.size()][words];
      probabilities[bit] = rules.stream().mapToDouble(Choice::probability).toArray();
    }
    Parallel.ranges(
        words,
        256,
        (from, to) -> {
          long[] values = new long[inputs + genes];
          for (int word = from; word < to; word++) tabulate(choices, word, values);
        });
  }

  /** Evaluates every rule at the 64 pairs of one word. It overwrites {@code values}. */
  private void tabulate(List<List<Choice>> choices, int word, long[] values) {
    for (int bit = 0; bit < values.length; bit++) {
      values[values.length - 1 - bit] = bit < 6 ? LOW_BITS[bit] : -(long) (word >> (bit - 6) & 1);
    }
    for (int bit = 0; bit < genes; bit++) {
      long all = -1;
      long any = 0;
      for (int rule = 0; rule < tables[bit].length; rule++) {
        tables[bit][rule][word] = choices.get(genes - 1 - bit).get(rule).rule().of(values);
        all &= tables[bit][rule][word];
        any |= tables[bit][rule][word];
      }
      for (int i = 0; i < Math.min(64, on.length); i++) {
        on[64 * word + i] |= (int) (all >>> i & 1) << bit;
        undecidedGenes[64 * word + i] |= (int) ((any ^ all) >>> i & 1) << bit;
      }
    }
  }

  /** The probability that the rules switch a gene on. */
  private double ruleProbability(int pair, int bit) {
    if ((undecidedGenes[pair] >> bit & 1) == 0) return on[pair] >> bit & 1;
    double probability = 0;
    for (int rule = 0; rule < probabilities[bit].length; rule++) {
      if ((tables[bit][rule][pair >> 6] >>> pair & 1) != 0) probability += probabilities[bit][rule];
    }
    return probability;
  }

  /** The probability that a gene ends on, flips included. */
  private double onProbability(int pair, int bit) {
    double ruleProbability = ruleProbability(pair, bit);
    return ruleProbability * (1 - flip) + (1 - ruleProbability) * flip;
  }

  @Override
  public TransitionSampler sampler(Row scratch) {
    return new GeneSampler();
  }

  /** Draws the next state gene by gene, without listing the 2ⁿ states that flips make possible. */
  private final class GeneSampler implements TransitionSampler {
    private int pair;
    private int next;

    @Override
    public int draw(int state, int action, RandomGenerator random) {
      pair = action * states() + state;
      next = 0;
      for (int bit = 0; bit < genes; bit++) {
        if (random.nextDouble() < onProbability(pair, bit)) next |= 1 << bit;
      }
      return next;
    }

    @Override
    public double probability() {
      double product = 1;
      for (int bit = 0; bit < genes; bit++) {
        double probability = onProbability(pair, bit);
        product *= (next >> bit & 1) != 0 ? probability : 1 - probability;
      }
      return product;
    }
  }

  @Override
  public boolean drawsFasterThanListing(int count) {
    return count < rowSize() / 8;
  }

  @Override
  public double workPerPair() {
    return genes;
  }

  @Override
  protected void listRow(int state, int action, Row row) {
    list(action * states() + state, genes - 1, 0, 1, row);
  }

  private void list(int pair, int bit, int next, double probability, Row row) {
    if (bit < 0 || probability == 0) {
      row.add(next, probability);
      return;
    }
    double onProbability = onProbability(pair, bit);
    list(pair, bit - 1, next, probability * (1 - onProbability), row);
    list(pair, bit - 1, next | 1 << bit, probability * onProbability, row);
  }

  @Override
  public Expectation expectFinite(double[] values) {
    double[] flipped = values.clone();
    applyFlips(flipped);
    return (first, count, out) -> {
      for (int u = 0; u < actions(); u++) {
        for (int i = 0, pair = u * states() + first; i < count; i++, pair++) {
          out[u][i] = average(flipped, pair, on[pair], undecidedGenes[pair]);
        }
      }
    };
  }

  private double average(double[] values, int pair, int next, int undecided) {
    if (undecided == 0) return values[next];
    int bit = Integer.numberOfTrailingZeros(undecided);
    int rest = undecided & (undecided - 1);
    double probability = ruleProbability(pair, bit);
    return (1 - probability) * average(values, pair, next, rest)
        + probability * average(values, pair, next | 1 << bit, rest);
  }

  @Override
  public void pushForward(double[][] mass, double[] next) {
    Arrays.fill(next, 0);
    for (int pair = 0; pair < on.length; pair++) {
      spread(
          next, pair, on[pair], undecidedGenes[pair], mass[pair >> genes][pair & (states() - 1)]);
    }
    applyFlips(next);
  }

  private void spread(double[] out, int pair, int next, int undecided, double mass) {
    if (undecided == 0 || mass == 0) {
      out[next] += mass;
      return;
    }
    int bit = Integer.numberOfTrailingZeros(undecided);
    int rest = undecided & (undecided - 1);
    double probability = ruleProbability(pair, bit);
    spread(out, pair, next, rest, mass * (1 - probability));
    spread(out, pair, next | 1 << bit, rest, mass * probability);
  }

  /** Applies the flips' matrix, which is symmetric, in place. */
  private void applyFlips(double[] values) {
    for (int half = 1; flip > 0 && half < values.length; half *= 2) {
      for (int start = 0; start < values.length; start += 2 * half) {
        for (int i = start; i < start + half; i++) {
          double off = values[i];
          values[i] = (1 - flip) * off + flip * values[i + half];
          values[i + half] = flip * off + (1 - flip) * values[i + half];
        }
      }
    }
  }

  @Override
  public Expectation entropies() {
    double decidedEntropy = entropyOf(flip);
    return (first, count, out) -> {
      for (int u = 0; u < actions(); u++) {
        for (int i = 0, pair = u * states() + first; i < count; i++, pair++) {
          out[u][i] = (genes - Integer.bitCount(undecidedGenes[pair])) * decidedEntropy;
          for (int rest = undecidedGenes[pair]; rest != 0; rest &= rest - 1) {
            out[u][i] += entropyOf(onProbability(pair, Integer.numberOfTrailingZeros(rest)));
          }
        }
      }
    };
  }

  private static double entropyOf(double p) {
    return p > 0 && p < 1 ? -p * Math.log(p) - (1 - p) * Math.log1p(-p) : 0;
  }

  @Override
  public double rowSize() {
    return flip > 0 && flip < 1 ? states() : super.rowSize();
  }
}
