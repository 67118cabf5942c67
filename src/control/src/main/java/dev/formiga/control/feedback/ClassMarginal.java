package dev.formiga.control.feedback;

import dev.formiga.control.feedback.NewtonRootFinder.TiltedMoments;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.population.OutputCovariances;
import dev.formiga.control.solve.finite.ClosedLoop;
import java.util.Arrays;

/** How the model believes one class to be spread over its states. Steps are those of the law. */
final class ClassMarginal {
  /** A state with less mass than this is taken to be empty, which saves much of the work. */
  private static final double NEGLIGIBLE = 1e-13;

  /** The class's share of the fleet's agents. */
  final double share;

  private final ClassChain chain;
  private final double[] mass;
  private final double[] row;
  private final double[][] flow;

  /** Whether {@link #mass} has yet to be set from {@link #flow}. */
  private boolean statesAreStale;

  /** The law being applied, as [u][x], its step, and the plant's index of each state there. */
  private double[][] law = new double[0][];

  private int step;
  private int[] members = new int[0];

  /** What one agent contributes on the last move. */
  private double[][] values;

  /** The scenario's t on that move, or −1 before the first. */
  private int lastMove = -1;

  /** A copy of the belief. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Saved(double[][] outputMasses, int lastMove) {}

  ClassMarginal(ClassChain chain) {
    this.chain = chain;
    share = chain.share;
    values = chain.values(-1);
    mass = chain.initial().clone();
    row = new double[chain.kernel(0).actions()];
    flow = new double[row.length][mass.length];
  }

  /**
   * The most that one agent could contribute on the last move if the sign is 1, or the least if it
   * is −1.
   */
  double extreme(int sign) {
    return sign
        * Arrays.stream(values)
            .flatMapToDouble(Arrays::stream)
            .map(value -> sign * value)
            .max()
            .orElseThrow();
  }

  /** Whether a meter can show the output yet. One that names the action needs a first move. */
  boolean hasOutput() {
    return lastMove >= 0 || !chain.namesAction;
  }

  private boolean isOnPairs() {
    return chain.namesAction && lastMove >= 0;
  }

  /** The masses that the output is a mean over: of the last move's pairs, or of the states. */
  private double[][] outputMasses() {
    return isOnPairs() ? flow : new double[][] {mass};
  }

  Saved save() {
    return new Saved(Vectors.copyOf(outputMasses()), lastMove);
  }

  /** Where a law with no end takes the fleet. */
  Saved longRun() {
    double[] spread =
        new ClosedLoop(chain.kernel(0), chain.law(true, 0), chain.initial(), null)
            .factored()
            .stationaryDistribution();
    return new Saved(new double[][] {spread}, -1);
  }

  void restore(Saved saved) {
    lastMove = saved.lastMove;
    values = chain.values(lastMove);
    Vectors.copy(saved.outputMasses, outputMasses());
    outputMassesChanged();
  }

  private void outputMassesChanged() {
    statesAreStale = isOnPairs();
    if (!statesAreStale) normalize();
  }

  /** Reweights the belief, μ ∝ μ·exp(θ·output). */
  void reweight(double theta) {
    double[][] outputMasses = outputMasses();
    double value = chain.lowest;
    double factor = 1;
    for (int u = 0; u < outputMasses.length; u++) {
      for (int x = 0; x < mass.length; x++) {
        if (outputMasses[u][x] == 0) continue;
        if (values[u][x] != value) {
          value = values[u][x];
          factor = Math.exp(theta * (value - chain.lowest));
        }
        outputMasses[u][x] *= factor;
      }
    }
    outputMassesChanged();
  }

  /** The moments of the output, were the belief reweighted by θ. */
  TiltedMoments reweighted(double theta) {
    double total = 0;
    double sum = 0;
    double squares = 0;
    // Outputs have few distinct values, so a factor serves many states in a row.
    double above = 0;
    double factor = 1;
    double[][] outputMasses = outputMasses();
    for (int u = 0; u < outputMasses.length; u++) {
      for (int x = 0; x < mass.length; x++) {
        if (outputMasses[u][x] == 0) continue;
        if (values[u][x] - chain.lowest != above) {
          above = values[u][x] - chain.lowest;
          factor = theta == 0 ? 1 : Math.exp(theta * above);
        }
        double weight = outputMasses[u][x] * factor;
        total += weight;
        sum += weight * above;
        squares += weight * above * above;
      }
    }
    double mean = sum / total;
    return new TiltedMoments(chain.lowest + mean, squares / total - mean * mean);
  }

  /** Chooses the law for the next move, from the given step. */
  void selectLaw(boolean hasFrames, int lawStep) {
    if (statesAreStale) {
      chain.kernel(lastMove).pushForward(flow, mass);
      statesAreStale = false;
      normalize();
    }
    step = lawStep;
    law = chain.law(hasFrames, lawStep);
    members = chain.members(lawStep);
  }

  private double gain(int x, int u) {
    return chain.tilt.gain(step, members[x], u);
  }

  /** The most by which one agent's choice can change its expected next output. */
  double maxEffect() {
    double most = 0;
    for (int x = 0; x < mass.length; x++) {
      if (mass[x] == 0) continue;
      double low = Double.POSITIVE_INFINITY;
      double high = Double.NEGATIVE_INFINITY;
      for (int u = 0; u < row.length; u++) {
        if (law[u][x] == 0) continue;
        double gain = gain(x, u);
        if (gain < low) low = gain;
        if (gain > high) high = gain;
      }
      if (high - low > most) most = high - low;
    }
    return most;
  }

  /** The next mean output under ζ. */
  TiltedMoments next(double zeta) {
    double total = 0;
    double mean = 0;
    double variance = 0;
    for (int x = 0; x < mass.length; x++) {
      if (!loadTiltedRow(x, zeta)) continue;
      double expected = expectedGain(x);
      total += mass[x];
      mean += mass[x] * expected;
      variance += mass[x] * squaredGain(x, expected);
    }
    return new TiltedMoments(mean / total, variance / total);
  }

  private double expectedGain(int x) {
    double sum = 0;
    for (int u = 0; u < row.length; u++) sum += row[u] * gain(x, u);
    return sum;
  }

  private double squaredGain(int x, double centre) {
    double sum = 0;
    for (int u = 0; u < row.length; u++) {
      double deviation = gain(x, u) - centre;
      sum += row[u] * deviation * deviation;
    }
    return sum;
  }

  /** How the next move's output under ζ would vary with the last one's. */
  OutputCovariances covariances(double zeta) {
    TiltedMoments last = reweighted(0);
    double[] weighted = weightedByDeviation(last.mean());
    double mean = 0;
    double squares = 0;
    double across = 0;
    for (int x = 0; x < mass.length; x++) {
      if (!loadTiltedRow(x, zeta)) continue;
      double expected = expectedGain(x) - chain.lowest;
      mean += mass[x] * expected;
      squares += mass[x] * squaredGain(x, chain.lowest);
      across += weighted[x] * expected;
    }
    return new OutputCovariances(last.variance(), across, squares - mean * mean);
  }

  /** Each state's mass, times the mean deviation of its agents' last output. */
  private double[] weightedByDeviation(double mean) {
    double[][] outputMasses = outputMasses();
    double[][] weighted = new double[outputMasses.length][mass.length];
    double total = 0;
    for (double[] part : outputMasses) total += Vectors.sum(part);
    for (int u = 0; u < outputMasses.length; u++) {
      for (int x = 0; x < mass.length; x++)
        weighted[u][x] = outputMasses[u][x] * (values[u][x] - mean) / total;
    }
    if (!isOnPairs()) return weighted[0];
    double[] arrived = new double[mass.length];
    chain.kernel(lastMove).pushForward(weighted, arrived);
    return arrived;
  }

  /**
   * Puts a state's tilted law in the row. Returns false if the state is empty or has no allowed
   * action.
   */
  private boolean loadTiltedRow(int x, double zeta) {
    if (mass[x] == 0) return false;
    int allowed = 0;
    for (int u = 0; u < row.length; u++) {
      row[u] = law[u][x];
      if (row[u] > 0) allowed++;
    }
    if (allowed > 1 && zeta != 0) chain.tilt.apply(step, members[x], zeta, row);
    return allowed > 0;
  }

  /** Takes the move under ζ. */
  void advance(double zeta) {
    boolean anyMoves = false;
    for (int x = 0; x < mass.length; x++) {
      boolean moves = loadTiltedRow(x, zeta);
      anyMoves |= moves;
      for (int u = 0; u < row.length; u++) flow[u][x] = moves ? mass[x] * row[u] : 0;
    }
    lastMove = chain.schedule.move(step);
    values = chain.values(lastMove);
    if (!isOnPairs() || !anyMoves) chain.kernel(lastMove).pushForward(flow, mass);
    if (anyMoves) outputMassesChanged();
    else normalize();
  }

  /** Agents at states with no allowed action drop out of the model. If all do, it starts again. */
  private void normalize() {
    double total = Vectors.sum(mass);
    for (int x = 0; x < mass.length; x++)
      mass[x] = mass[x] > NEGLIGIBLE * total ? mass[x] / total : 0;
    if (!(total > 0)) restore(new Saved(new double[][] {chain.initial()}, -1));
  }
}
