package dev.formiga.control.model.objective;

import dev.formiga.control.io.Location;
import dev.formiga.control.model.Family;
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
    return family instanceof Family.Free;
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
    throw new IllegalStateException("traffic is rehearsed, and has no prices");
  }
}
