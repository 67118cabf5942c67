package dev.formiga.control.model.objective;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.density.NormalIdeal;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.model.population.PopulationLoss;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.ejml.simple.SimpleMatrix;

/**
 * A {@link Density} for agents with continuous states. Its loss is the weight times the divergence
 * from a normal target of the normal that has the fleet's mean and covariance.
 */
public final class ContinuousDensity implements BoundTerm {
  private final Density term;
  private final NormalTarget target;
  private final int firstMove;
  private final PopulationLoss noPrices;

  /** Binds a term, and refuses it unless its target is a normal over variables of every class. */
  ContinuousDensity(Density term, Population population) {
    this.term = term;
    firstMove = term.header().firstMove(1, population);
    noPrices =
        new PopulationLoss(List.of(), Collections.nCopies(population.moves(), IntervalLoss.NONE));

    Population.Member first = population.classes().get(0);
    List<String> variables = first.plant().states().variables();
    PerStep<NormalIdeal> wanted =
        term.target().isEmpty() && first.ideals() instanceof Ideals.Normal linear
            ? Optional.ofNullable(linear.state()).orElseThrow(term::noTarget)
            : normals(term.wanted(population));
    if (population.schedule().isEndless() && wanted.varies())
      throw Objective.namesTime(
          term.target().map(Distribution::location).orElse(term.header().location()));

    NormalIdeal last = wanted.at(population.moves());
    List<String> concerned =
        variables.stream().filter(name -> last.concerns(variables.indexOf(name))).toList();
    List<String> names = term.over().names().isEmpty() ? concerned : term.over().names();
    requireVariables(names, concerned, population);
    PerStep<MultivariateNormal> marginals =
        new PerStep<>(wanted.varies(), t -> marginal(wanted.at(t), variables, names, t));
    for (int t = firstMove + 1; t <= population.moves(); t++) {
      var unused = marginals.at(t);
    }
    int firstStep = firstMove + 1;
    // Steps that do not count are measured against the first target that does.
    target =
        new NormalTarget(
            names,
            new PerStep<>(wanted.varies(), t -> marginals.at(Math.max(t, firstStep))),
            population);
  }

  private void requireVariables(List<String> names, List<String> concerned, Population population) {
    Location at = term.over().location();
    if (names.isEmpty() || !concerned.containsAll(names) || Set.copyOf(names).size() < names.size())
      throw at.error(
          "with continuous states, a density is over variables to which its target gives a normal",
          "Name each once in over, and give each a mean and a spread in the target");
    for (Population.Member member : population.classes())
      Checks.keys(at, names, member.plant().states().variables());
  }

  /** A distribution of independent normals, by step. A variable that has none has no precision. */
  private static PerStep<NormalIdeal> normals(Distribution wanted) {
    Location at = wanted.location();
    List<String> variables = wanted.space().variables();
    if (!wanted.hasOnlyNormals()
        || wanted.normals().values().stream()
            .anyMatch(law -> variables.stream().anyMatch(name -> law.uses(name, wanted.scope()))))
      throw at.error(
          "with continuous states, "
              + at.path()
              + " takes only normal, since a linear law cannot give the fleet another shape",
          "Give each variable a mean and a std that name no variable, or use a grid");
    return new PerStep<>(
        wanted.uses("t"),
        t -> {
          double[][] precision = new double[variables.size()][variables.size()];
          wanted
              .normals()
              .forEach(
                  (name, law) -> {
                    int v = variables.indexOf(name);
                    precision[v][v] = Math.pow(stdAt(law.std(), wanted.scope(), t), -2);
                  });
          return NormalIdeal.ofPrecision(wanted.meansAt(t), precision, variables.size(), at);
        });
  }

  private static double stdAt(Formula std, Scope scope, int t) {
    double value = std.bind(List.of("t"), scope).evaluate(new double[] {t});
    if (value > 0 && Double.isFinite(value)) return value;
    throw std.location()
        .error(
            std.location().path() + " is " + Numbers.show(value) + " at step " + t,
            "Keep it finite and above 0");
  }

  /** The normal of some variables, under an ideal that must bound each of them. */
  private MultivariateNormal marginal(
      NormalIdeal ideal, List<String> variables, List<String> names, int t) {
    SimpleMatrix selection = new SimpleMatrix(names.size(), variables.size());
    for (int j = 0; j < names.size(); j++) {
      int v = variables.indexOf(names.get(j));
      selection.set(j, v, 1);
      if (Double.isFinite(ideal.std(v))) continue;
      throw term.header()
          .location()
          .error(
              "at step " + t + " the density's target does not bound " + names.get(j),
              "Give ideal.state a covariance, or leave that variable out with over");
    }
    SimpleMatrix factor = selection.mult(ideal.weights().leftInverse().transpose());
    return new MultivariateNormal(selection.mult(ideal.mean()), factor.mult(factor.transpose()));
  }

  /** What one nat of divergence costs. */
  public double weight() {
    return term.weight();
  }

  /** The target. */
  public NormalTarget target() {
    return target;
  }

  @Override
  public Term term() {
    return term;
  }

  @Override
  public Optional<ContinuousDensity> ofPoints() {
    return Optional.of(this);
  }

  @Override
  public PopulationLoss loss() {
    return noPrices;
  }

  @Override
  public boolean counts(int move) {
    return move >= firstMove;
  }

  @Override
  public double lossAt(int move, double[] measured) {
    return term.weight() * target.divergence(measured);
  }

  @Override
  public List<ObjectiveFigure.StepValue> score(int move, double[] measured) {
    return List.of(new ObjectiveFigure.StepValue(target.totalVariation(measured)));
  }

  @Override
  public Summary summarize(Planned plan) {
    double[] last = plan.measured().get(plan.measured().size() - 1);
    return new Summary(
        List.of(Map.entry("planned_total_variation", target.totalVariation(last))), List.of());
  }
}
