package dev.formiga.control.solve.population;

import dev.formiga.control.model.objective.BoundOutput;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.runtime.law.Tilt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** How feedback bends the law of a class that has a finite set of states. */
public final class ClassTilt {
  private ClassTilt() {}

  /**
   * The tilt for a law of some steps.
   *
   * @param index the class's position among those that have a finite set of states
   * @param moveOfStep gives the scenario's move that a step of the law makes
   */
  public static Tilt of(
      ClassProblem problem, int index, BoundOutput output, int steps, IntUnaryOperator moveOfStep) {
    FiniteMdp mdp = problem.mdp();
    boolean varies =
        output.changesWithTime(index) || (!output.namesAction() && mdp.plant().changesWithTime());
    List<double[]> byMove = new ArrayList<>();
    for (int move = 0; move < (varies ? mdp.scenario().schedule().steps() : 1); move++) {
      double[][] table = output.table(index, move);
      byMove.add(byPair(output.namesAction() ? table : mdp.kernel(move).expect(table[0])));
    }
    return new Tilt(
        mdp.states(),
        mdp.actions(),
        varies ? IntStream.range(0, steps).map(moveOfStep).mapToObj(byMove::get).toList() : byMove,
        IntStream.range(0, mdp.states())
            .boxed()
            .flatMap(x -> problem.projection().bounds(x).stream())
            .flatMapToDouble(Arrays::stream)
            .toArray());
  }

  private static double[] byPair(double[][] table) {
    double[] pairs = new double[table.length * table[0].length];
    Arrays.setAll(pairs, i -> table[i % table.length][i / table.length]);
    return pairs;
  }
}
