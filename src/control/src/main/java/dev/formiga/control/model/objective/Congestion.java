package dev.formiga.control.model.objective;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.model.population.MoveLoss;
import dev.formiga.control.model.population.PopulationLoss;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Charges for agents that share a group of states, at a loss of weight/2 · Σ n²/N.
 *
 * @param weight above 0
 */
public record Congestion(TermHeader header, GroupKey per, double weight) implements Term {
  static final ObjectiveFigure FIGURE =
      new ObjectiveFigure(
          "congestion",
          "congestion",
          "agents in an agent's own group, itself included",
          ObjectiveFigure.OverRun.MEAN,
          Optional.of("congestion"),
          "Add one, or remove the requirement");

  @Override
  public String type() {
    return "congestion";
  }

  @Override
  public List<ObjectiveFigure> figures() {
    return List.of(FIGURE);
  }

  @Override
  public void require(Population population) {
    var unused = header.firstMove(1, population);
    per.require(population);
  }

  @Override
  public boolean countsAgents() {
    return true;
  }

  @Override
  public BoundTerm bind(Population population, Baseline baseline) {
    GroupKey.Groups groups = per.groups(population);
    double agents = population.agents();
    MoveLoss counted = IntervalLoss.quadratic(new double[groups.count()], weight * agents, 1);
    int firstMove = header.firstMove(1, population);
    List<MoveLoss> moves =
        IntStream.range(0, population.moves())
            .mapToObj(move -> move < firstMove ? IntervalLoss.NONE : counted)
            .toList();
    return new BoundCongestion(
        this, Optional.of(groups), new PopulationLoss(groups.statistics(), moves), agents);
  }

  private record BoundCongestion(
      Term term, Optional<GroupKey.Groups> groups, PopulationLoss loss, double agents)
      implements BoundTerm {
    @Override
    public List<ObjectiveFigure.StepValue> score(int move, double[] measured) {
      return List.of(new ObjectiveFigure.StepValue(agents * Vectors.dot(measured, measured)));
    }

    @Override
    public Summary summarize(Planned plan) {
      return new Summary(List.of(), List.of());
    }
  }
}
