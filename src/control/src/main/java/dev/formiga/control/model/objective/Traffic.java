package dev.formiga.control.model.objective;

import dev.formiga.control.io.Location;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.population.IntervalLoss;
import dev.formiga.control.model.population.PopulationLoss;
import java.util.List;

/** Asks for the law that costs least when the robots on a map block each other. */
public record Traffic(TermHeader header) implements Term {
  @Override
  public String type() {
    return "traffic";
  }

  @Override
  public List<ObjectiveFigure> figures() {
    return List.of();
  }

  @Override
  public boolean isRehearsed() {
    return true;
  }

  @Override
  public boolean supports(Family family) {
    return family instanceof Family.Free || family instanceof Family.Exponential;
  }

  @Override
  public void require(Population population) {
    Location at = header.location();
    if (population.classes().stream().anyMatch(each -> each.plant().mapMoves().isEmpty()))
      throw at.error("traffic is for robots on a map", "Use a grid plant, or a congestion term");
    if (!population.schedule().isEndless())
      throw at.error("traffic is for a fleet that runs for ever", "Write horizon: infinite");
    var unused = header.firstMove(1, population);
  }

  @Override
  public boolean countsAgents() {
    return true;
  }

  @Override
  public BoundTerm bind(Population population, Baseline baseline) {
    return new BoundTraffic(this, new PopulationLoss(List.of(), List.of(IntervalLoss.NONE)));
  }

  /** It has no statistic, and no move counts. */
  private record BoundTraffic(Term term, PopulationLoss loss) implements BoundTerm {
    @Override
    public List<ObjectiveFigure.StepValue> score(int move, double[] measured) {
      return List.of();
    }

    @Override
    public Summary summarize(Planned plan) {
      return new Summary(List.of(), List.of());
    }
  }
}
