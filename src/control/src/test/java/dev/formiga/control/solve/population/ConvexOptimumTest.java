package dev.formiga.control.solve.population;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Chains;
import dev.formiga.control.compute.Progress;
import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.model.objective.Population;
import dev.formiga.control.model.population.PopulationLoss;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.Projection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.ejml.simple.SimpleMatrix;

/** Random mixes of terms, classes and horizons, against a convex program in the agents' flows. */
class ConvexOptimumTest {
  private static final int STATES = 3;
  private static final int ACTIONS = 2;

  private record Kind(
      List<double[][][]> plant, List<double[]> initial, double effort, int agents) {}

  /** One fleet, stated twice: as scenarios, and as a program in m(class, step, state, action). */
  private static final class Fleet {
    final SplittableRandom random;
    final List<Kind> kinds = new ArrayList<>();
    final List<String> terms = new ArrayList<>();
    final String horizon;
    final boolean cycles;
    final int steps;
    final FlowProgram program;

    /** The flows under the uniform law, which every limit leaves room for. */
    final SimpleMatrix uniform;

    double agents;

    Fleet(long seed) {
      random = new SplittableRandom(seed);
      int form = random.nextInt(4);
      horizon = List.of("3", "3", "2\nthen: repeat", "infinite").get(form);
      steps = List.of(3, 3, 2, 1).get(form);
      cycles = form >= 2;
      for (int c = random.nextInt(1, 3); c > 0; c--) {
        kinds.add(
            new Kind(
                List.<double[][][]>of(Chains.random(random, STATES, ACTIONS, 0)),
                List.of(Chains.distribution(random, STATES, 0)),
                Math.pow(10, random.nextDouble(-2, 0)),
                random.nextInt(10, 50)));
        agents += kinds.get(kinds.size() - 1).agents;
      }
      program = new FlowProgram(kinds.size() * steps * STATES * ACTIONS);
      uniform = program.form();
      for (int c = 0; c < kinds.size(); c++) addClass(c);
      do addTerms();
      while (terms.isEmpty());
    }

    SimpleMatrix flow(int c, int t, int x, int u) {
      return program.variable(((c * steps + t) * STATES + x) * ACTIONS + u);
    }

    /** The mean over one class, at a step, of a function of the state and the action. */
    SimpleMatrix mean(int c, int t, DoubleBinaryOperator value) {
      SimpleMatrix form = program.form();
      for (int x = 0; x < STATES; x++) {
        for (int u = 0; u < ACTIONS; u++)
          form = form.plus(value.applyAsDouble(x, u), flow(c, t, x, u));
      }
      return form;
    }

    SimpleMatrix arriving(int c, int t, int y) {
      return mean(c, t, (x, u) -> kinds.get(c).plant.get(0)[(int) u][(int) x][y]);
    }

    /** The number of agents that a move leaves in a state. */
    SimpleMatrix count(int t, int y) {
      SimpleMatrix form = program.form();
      for (int c = 0; c < kinds.size(); c++)
        form = form.plus(kinds.get(c).agents, arriving(c, t, y));
      return form;
    }

    /** The fleet's total of the output (class + 1)·action. */
    SimpleMatrix power(int t) {
      SimpleMatrix form = program.form();
      for (int c = 0; c < kinds.size(); c++)
        form = form.plus(kinds.get(c).agents * (c + 1.0), mean(c, t, (x, u) -> u));
      return form;
    }

    void addClass(int c) {
      Kind kind = kinds.get(c);
      double share = kind.agents / agents;
      double[] spread = kind.initial.get(0);
      for (int k = 0; k < (cycles ? 200 * steps : steps); k++) {
        int t = k % steps;
        for (int i = 0; i < STATES * ACTIONS; i++)
          uniform.set((c * steps + t) * STATES * ACTIONS + i, spread[i / ACTIONS] / ACTIONS);
        spread =
            IntStream.range(0, STATES).mapToDouble(y -> arriving(c, t, y).dot(uniform)).toArray();
      }
      for (int t = 0; t < steps; t++) {
        program.linear(mean(c, t, (x, u) -> x / 2 - u).scale(share));
        program.keep(mean(c, t, (x, u) -> 1));
        for (int x = 0; x < STATES; x++) {
          SimpleMatrix here = flow(c, t, x, 0).plus(flow(c, t, x, 1));
          program.keep(
              t > 0 || cycles ? here.minus(arriving(c, (t + steps - 1) % steps, x)) : here);
          for (int u = 0; u < ACTIONS; u++)
            program.relativeEntropy(share * kind.effort, flow(c, t, x, u), here.divide(ACTIONS));
        }
      }
    }

    void addTerms() {
      double weight = Math.pow(10, random.nextDouble(-1, 1.5));
      if (random.nextInt(3) == 0) {
        double[] reference = random.doubles(steps, 0, 2).toArray();
        terms.add(
            "{type: track, output: state, weight: %s, reference: %s}"
                .formatted(weight, Arrays.toString(reference)));
        for (int t = 0; t < steps; t++)
          program.square(weight, count(t, 1).plus(2, count(t, 2)).divide(agents), reference[t]);
      }
      if (random.nextInt(3) == 0) {
        double[] target = Chains.distribution(random, STATES, 0);
        terms.add(
            "{type: density, weight: %s, target: %s}".formatted(weight, Arrays.toString(target)));
        for (int i = 0; i < steps * STATES; i++) {
          SimpleMatrix wanted = mean(0, 0, (x, u) -> 1).scale(target[i % STATES]);
          program.relativeEntropy(weight, count(i / STATES, i % STATES).divide(agents), wanted);
        }
      }
      if (random.nextInt(3) == 0) {
        terms.add("{type: congestion, per: state, weight: %s}".formatted(weight / 10));
        for (int i = 0; i < steps * STATES; i++)
          program.square(weight / 10 / agents, count(i / STATES, i % STATES), 0);
      }
      if (random.nextInt(2) == 0) addOutputLimit();
      if (random.nextInt(3) == 0 && !cycles) addStateLimit();
    }

    void addOutputLimit() {
      double usual = power(0).dot(uniform);
      terms.add(
          "{type: limit, output: power, total: true, risk: expected, min: %s, max: %s}"
              .formatted(0.7 * usual, 1.2 * usual));
      for (int t = 0; t < steps; t++) {
        program.atMost(power(t), 1.2 * usual);
        program.atMost(power(t).negative(), -0.7 * usual);
      }
    }

    void addStateLimit() {
      double most = 0;
      for (int i = 0; i < steps * STATES; i++)
        most = Math.max(most, 1.01 * count(i / STATES, i % STATES).dot(uniform));
      terms.add("{type: limit, per: state, max: %s}".formatted(most));
      for (int i = 0; i < steps * STATES; i++) program.atMost(count(i / STATES, i % STATES), most);
    }

    Scenario scenario(int c) {
      Kind kind = kinds.get(c);
      return Scenario.parse(
          Chains.plant(kind.plant.get(0))
              + """
              initial: %s
              effort: %s
              cost: state/2 - action
              outputs: {power: %d*action}
              swarm: {agents: %d}
              horizon: %s
              objective: %s
              """
                  .formatted(
                      Arrays.toString(kind.initial.get(0)),
                      kind.effort,
                      c + 1,
                      kind.agents,
                      horizon,
                      terms));
    }
  }

  @Property(seed = "61", tries = 40)
  void theCostIsTheConvexOptimumAndTheBoundIsBelowIt(@ForAll long seed) {
    Fleet fleet = new Fleet(seed);
    List<Scenario> own = IntStream.range(0, fleet.kinds.size()).mapToObj(fleet::scenario).toList();
    Scenario first = own.get(0);
    Population population =
        new Population(
            own.stream().map(each -> each.population().classes().get(0)).toList(),
            first.schedule());
    List<ClassProblem> classes =
        own.stream()
            .map(
                each ->
                    new ClassProblem(
                        new FiniteMdp(each.forOneAgent()), Projection.FREE, each.swarm().agents()))
            .toList();
    List<PopulationLoss> losses =
        first
            .objective()
            .orElseThrow()
            .bind(
                population,
                new IdealActionBaseline(
                    classes, Collections.nCopies(classes.size(), new double[0])))
            .stream()
            .map(BoundTerm::loss)
            .toList();
    PriceSolver solver = new PriceSolver(classes, losses, first.schedule(), first.location());
    PricedPlan plan = solver.solve(losses, List.of(), Optional.empty(), Progress.NONE);
    assertEquals(own.size(), plan.store().size());

    double optimum = fleet.program.minimum(fleet.uniform);
    // The rewards may bring the cost near 0, where the solver's gap is 10⁻⁵ of the cost without
    // them.
    double allowed = 1e-3 * Math.abs(optimum) + 1e-5 * (optimum + fleet.steps) + 2e-6;
    assertEquals(optimum, plan.cost(), allowed, fleet.terms + fleet.horizon);
    assertEquals(optimum, plan.bound(), allowed);
    assertTrue(plan.bound() <= optimum + 1e-9, plan.bound() + " is no bound on " + optimum);
  }
}
