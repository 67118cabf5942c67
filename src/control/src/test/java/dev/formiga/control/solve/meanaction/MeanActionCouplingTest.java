package dev.formiga.control.solve.meanaction;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Design;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.ClosedLoopRows;
import dev.formiga.control.solve.finite.Coupling;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.PolicyEvaluation;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MeanActionCouplingTest {
  private static final AllowedLaws ANY = AllowedLaws.ALL;

  private static AllowedLaws within(double[] range) {
    return new AllowedLaws() {
      @Override
      public double[] secondActionRange() {
        return range;
      }

      @Override
      public double project(double[] logWeights, double[] law) {
        throw new AssertionError("two actions need only their range");
      }
    };
  }

  private static double divergence(double[] law, double[] logIdeal) {
    return IntStream.range(0, law.length)
        .filter(u -> law[u] > 0)
        .mapToDouble(u -> law[u] * (Math.log(law[u]) - logIdeal[u]))
        .sum();
  }

  private static double[] tabulate(MeanActionDistribution mean, ToDoubleFunction<double[]> q) {
    return mean.points().stream().mapToDouble(q).toArray();
  }

  @Property(seed = "31", tries = 25)
  void theSearchFindsTheGlobalMinimumOfARoughCost(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int n = random.nextInt(2, 40);
    double[] q = random.doubles(n + 1, 0, 30).toArray();
    double[] logIdeal = {Math.log(0.8), Math.log(0.2)};
    double[] range =
        random.nextBoolean()
            ? new double[] {0, 1}
            : new double[] {random.nextDouble(0.4), random.nextDouble(0.5, 1)};
    ToDoubleFunction<Double> cost =
        p ->
            IntStream.rangeClosed(0, n)
                    .mapToDouble(k -> BinomialDistribution.of(n, p).probability(k) * q[k])
                    .sum()
                + 0.5 * divergence(new double[] {1 - p, p}, logIdeal);
    double[] law = new double[2];
    double least =
        new BinomialMean(n, new double[] {0}, new double[] {1})
            .choose(q, logIdeal, 0.5, within(range), law);
    assertEquals(cost.applyAsDouble(law[1]), least, 1e-8);
    assertTrue(law[1] >= range[0] && law[1] <= range[1]);
    for (int i = 0; i <= 300; i++)
      assertTrue(
          cost.applyAsDouble(Math.min(1, range[0] + (range[1] - range[0]) * i / 300))
              > least - 1e-7);
  }

  /** For q = a(m − b)², E[q] = a((p − b)² + p(1 − p)/N) whatever N is. */
  @ParameterizedTest
  @ValueSource(ints = {2, 1024, 1025, 50_000, 2_000_000_000})
  void aQuadraticCostHasItsClosedFormForAnyFleet(int n) {
    BinomialMean mean = new BinomialMean(n, new double[] {-1}, new double[] {1});
    double[] logIdeal = {-Math.log(2), -Math.log(2)};
    double[] law = new double[2];
    double least =
        mean.choose(
            tabulate(mean, m -> 20 * Math.pow((m[0] + 1) / 2 - 0.3, 2)), logIdeal, 1, ANY, law);
    double p = law[1];
    assertEquals(
        20 * ((p - 0.3) * (p - 0.3) + p * (1 - p) / n) + divergence(law, logIdeal), least, 1e-9);
    assertEquals(0, 20 * (2 * (p - 0.3) + (1 - 2 * p) / n) + Math.log(p / (1 - p)), 1e-6);
  }

  @Test
  void aForbiddenCountLeavesOnlyUnanimity() {
    double[] law = new double[2];
    double[] q = {9, 0, Double.POSITIVE_INFINITY};
    assertEquals(
        9 + Math.log(2),
        new BinomialMean(2, new double[] {0}, new double[] {1})
            .choose(q, new double[] {-Math.log(2), -Math.log(2)}, 1, ANY, law),
        1e-12);
    assertEquals(0, law[1]);
  }

  private static final ProductSpace PAIR =
      new ProductSpace(List.of(Axis.values("a", 1, 0, 3), Axis.values("b", -1, 1)));

  /** E[q(mean)] over every joint draw of the agents. */
  private static double enumerate(
      int left, int n, double[] law, double a, double b, ToDoubleFunction<double[]> q) {
    if (left == 0) return q.applyAsDouble(new double[] {a / n, b / n});
    return IntStream.range(0, law.length)
        .mapToDouble(
            u ->
                law[u] * enumerate(left - 1, n, law, a + PAIR.point(u)[0], b + PAIR.point(u)[1], q))
        .sum();
  }

  @Test
  void severalActionVariablesMatchEnumerationAndBeatEveryOtherTilt() {
    ToDoubleFunction<double[]> q = m -> 3 * Math.abs(m[0] - 2) + 4 * Math.sin(m[0] * m[1]);
    double[] logIdeal =
        Arrays.stream(new double[] {0.1, 0.2, 0.3, 0.1, 0.1, 0.2}).map(Math::log).toArray();
    LatticeMean mean = new LatticeMean(3, PAIR);
    double[] law = new double[6];
    double least = mean.choose(tabulate(mean, q), logIdeal, 0.7, ANY, law);
    assertEquals(enumerate(3, 3, law, 0, 0, q) + 0.7 * divergence(law, logIdeal), least, 1e-10);
    double[] weights = new double[mean.points().size()];
    mean.addWeights(law, weights);
    assertEquals(enumerate(3, 3, law, 0, 0, q), Vectors.dot(weights, tabulate(mean, q)), 1e-10);
    SplittableRandom random = new SplittableRandom(32);
    for (int i = 0; i < 500; i++) {
      double[] lambda = random.doubles(2, -5, 5).toArray();
      double[] tilt =
          IntStream.range(0, 6)
              .mapToDouble(u -> Math.exp(logIdeal[u] + Vectors.dot(lambda, PAIR.point(u))))
              .toArray();
      double[] other = Arrays.stream(tilt).map(w -> w / Arrays.stream(tilt).sum()).toArray();
      assertTrue(
          enumerate(3, 3, other, 0, 0, q) + 0.7 * divergence(other, logIdeal) > least - 1e-9);
    }
  }

  @Test
  void theNormalMeanAgreesWithTheExactOneOnAQuadraticCost() {
    ToDoubleFunction<double[]> q = m -> 9 * Math.pow(m[0] - 1.5 + m[1], 2) + 5 * m[1] * m[1];
    double[] logIdeal = new double[6];
    Arrays.fill(logIdeal, -Math.log(6));
    MeanActionDistribution exact = new LatticeMean(40, PAIR);
    MeanActionDistribution normal = new NormalMean(40, PAIR);
    assertEquals(
        exact.choose(tabulate(exact, q), logIdeal, 1, ANY, new double[6]),
        normal.choose(tabulate(normal, q), logIdeal, 1, ANY, new double[6]),
        1e-8);
  }

  /** For q = a², E[q] = (E a)² + Var(a)/N, whose slope towards an action is known. */
  @Test
  void eachModelHasTheTangentOfAQuadraticCost() {
    double[] law = {0.1, 0.2, 0.3, 0.1, 0.1, 0.2};
    double[] values = IntStream.range(0, 6).mapToDouble(u -> PAIR.point(u)[0]).toArray();
    double centre = Vectors.dot(law, values);
    double square = IntStream.range(0, 6).mapToDouble(u -> law[u] * values[u] * values[u]).sum();
    double expected = centre * centre + (square - centre * centre) / 40;
    for (MeanActionDistribution mean :
        List.of(new LatticeMean(40, PAIR), new NormalMean(40, PAIR))) {
      double[] tangent = new double[6];
      mean.linearize(tabulate(mean, m -> m[0] * m[0]), law, tangent);
      for (int u = 0; u < 6; u++) {
        double slope =
            2 * centre * (values[u] - centre) * 39 / 40 + (values[u] * values[u] - square) / 40;
        assertEquals(expected + slope, tangent[u], 1e-5);
      }
    }
  }

  /** The normal model's weights are negative at some means, and the closed loop must keep them. */
  @Test
  void theClosedLoopOfANormalMeanLosesNoProbability() {
    Coupling coupling = Synthesizer.coupling(new FiniteMdp(tank("[0, 0.5, 1]", 1000, 1)));
    double[][] law = new double[3][];
    Arrays.setAll(law, u -> Vectors.filled(21, (u + 1) / 6.0));
    ClosedLoopRows rows =
        new ClosedLoopRows(coupling.kernel(0), coupling.meanActionDistribution(law));
    assertEquals(1, Vectors.sum(rows.from(10).values()), 1e-12);
  }

  private static Scenario tank(String values, int agents, Object horizon) {
    return Scenario.parse(
        """
        plant:
          type: equations
          state: {x: {range: [0, 4], points: 21}}
          action: {u: {values: %s}}
          next: {x: {mean: 0.5*x + 2*u, std: 0.2}}
        swarm: {agents: %d, coupling: shared}
        ideal: {state: {normal: {x: {mean: 2.5, std: 0.3}}}}
        horizon: %s
        """
            .formatted(values, agents, horizon));
  }

  @ParameterizedTest
  @ValueSource(strings = {"[0, 1]", "[0, 0.5, 1]"})
  void theCostIsThatOfTheForwardLoopAndBeatsADesignForOneAgent(String values) {
    Scenario scenario = tank(values, 20, 4);
    Design design = Synthesizer.synthesize(scenario);
    Coupling coupling = Synthesizer.coupling(new FiniteMdp(scenario));
    PolicyEvaluation ours = new PolicyEvaluation(coupling, (TableLaw) design.controller().law());
    PolicyEvaluation alone =
        new PolicyEvaluation(
            coupling, (TableLaw) Synthesizer.synthesize(tank(values, 1, 4)).controller().law());
    for (int t = 0; t < 4; t++) {
      ours.advance();
      alone.advance();
    }
    assertEquals(design.cost(), ours.cost(), 1e-7);
    assertTrue(alone.cost() > design.cost() + 0.1);
  }

  @Test
  void anEndlessSharedPlantHasTheSlopeOfItsFiniteCosts() {
    double slope =
        Synthesizer.synthesize(tank("[0, 1]", 20, 41)).cost()
            - Synthesizer.synthesize(tank("[0, 1]", 20, 40)).cost();
    assertEquals(slope, Synthesizer.synthesize(tank("[0, 1]", 20, "infinite")).cost(), 1e-8);
  }
}
