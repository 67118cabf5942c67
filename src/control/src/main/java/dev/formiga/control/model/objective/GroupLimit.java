package dev.formiga.control.model.objective;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.PerStep;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.model.output.Quantity;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.model.population.MoveLoss;
import dev.formiga.control.model.population.PopulationLoss;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Limits the expected number of agents in each group of states.
 *
 * @param max an expression in the state and t, which must be the same throughout a group
 */
public record GroupLimit(TermHeader header, GroupKey per, Formula max) implements Term {
  /** The share of a limit by which a plan may pass it. The promise is 1%. */
  private static final double TOLERANCE = 8e-3;

  /** A limit of fewer agents than this has the tolerance of one of so many. */
  private static final double NEAR_ZERO = 0.01;

  @Override
  public String type() {
    return "limit";
  }

  @Override
  public List<ObjectiveFigure> figures() {
    return List.of(LimitFigures.EXCESS);
  }

  @Override
  public void require(Population population) {
    var unused = header.firstMove(1, population);
    per.require(population);
    for (Quantity quantity : quantities(population)) {
      Location at = max.location();
      if (quantity.namesAction())
        throw at.error(at.path() + " names the action", "Use the state's variables, zones and t");
      if (population.schedule().isEndless() && quantity.changesWithTime())
        throw Objective.namesTime(at);
    }
  }

  private List<Quantity> quantities(Population population) {
    return population.classes().stream().map(each -> Quantity.of(max, each.plant())).toList();
  }

  @Override
  public boolean countsAgents() {
    return true;
  }

  @Override
  public BoundTerm bind(Population population, Baseline baseline) {
    GroupKey.Groups groups = per.groups(population);
    List<Quantity> quantities = quantities(population);
    PerStep<double[]> most =
        new PerStep<>(
            quantities.stream().anyMatch(Quantity::changesWithTime),
            move -> byGroup(quantities, move + 1, groups, population));
    PerStep<MoveLoss> counted =
        new PerStep<>(most.varies(), move -> loss(most.at(move), population.agents()));
    List<MoveLoss> moves = new ArrayList<>();
    List<double[]> levels = new ArrayList<>();
    for (int move = 0, first = header.firstMove(1, population); move < population.moves(); move++) {
      moves.add(move < first ? IntervalLoss.NONE : counted.at(move));
      if (move == first || (move > first && most.varies())) levels.add(most.at(move));
    }
    return new BoundGroupLimit(
        this,
        Optional.of(groups),
        new PopulationLoss(groups.statistics(), moves),
        levels,
        population.agents());
  }

  private double[] byGroup(
      List<Quantity> quantities, int step, GroupKey.Groups groups, Population population) {
    Location at = max.location();
    double[] most = Vectors.filled(groups.count(), Double.NaN);
    for (int c = 0; c < quantities.size(); c++) {
      Population.Member member = population.classes().get(c);
      double[] values = new NamedOutput("max", quantities.get(c)).overStates(step, member.plant());
      int[] groupOf = groups.ofState().get(c);
      for (int x = 0; x < values.length; x++) {
        double before = most[groupOf[x]];
        most[groupOf[x]] = values[x];
        if (values[x] >= 0 && (Double.isNaN(before) || before == values[x])) continue;
        String found =
            "%s is %s at %s"
                .formatted(
                    at.path(),
                    Numbers.show(values[x]),
                    Names.quote(member.plant().states().name(x)));
        throw values[x] < 0
            ? at.error(found, "Give a number of agents, from 0 up")
            : at.error(
                found + ", and " + Numbers.show(before) + " elsewhere in the same group",
                "Name only what is the same throughout a group, or add to per");
      }
    }
    return most;
  }

  private static MoveLoss loss(double[] most, double agents) {
    return IntervalLoss.limit(
        Vectors.filled(most.length, Double.NEGATIVE_INFINITY),
        Arrays.stream(most).map(count -> count / agents).toArray(),
        Arrays.stream(most).map(count -> TOLERANCE * Math.max(count, NEAR_ZERO) / agents).toArray(),
        1);
  }

  /** The limit for a fleet, with the numbers of agents that it allows at the moves that differ. */
  private record BoundGroupLimit(
      Term term,
      Optional<GroupKey.Groups> groups,
      PopulationLoss loss,
      List<double[]> counts,
      double agents)
      implements BoundTerm {
    @Override
    public List<ObjectiveFigure.StepValue> score(int move, double[] measured) {
      MoveLoss limit = loss.moves().get(move);
      double excess = limit.limit().map(own -> agents * own.distance(measured)).orElse(0.0);
      return List.of(new ObjectiveFigure.StepValue(excess));
    }

    @Override
    public Summary summarize(Planned plan) {
      return LimitFigures.bindingSteps(this, plan);
    }

    @Override
    public String loosening(double change) {
      double[] all = counts.stream().flatMapToDouble(Arrays::stream).toArray();
      return LimitFigures.loosening(term.header(), all, change * agents);
    }
  }
}
