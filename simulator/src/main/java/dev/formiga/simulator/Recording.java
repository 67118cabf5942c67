package dev.formiga.simulator;

import dev.formiga.runtime.Controller;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.Paths;
import dev.formiga.simulator.result.Setup;
import java.util.ArrayList;
import java.util.List;

/** What a trial's runs did, before it is judged. */
public final class Recording {
  final Album album;
  private final World world;
  private final Controller controller;
  private final double designedCost;
  private final String engine;
  private final Tally[] tallies;
  private final Figures figures;
  private final Judge judge;

  Recording(World world, Controller controller, double designedCost, String engine) {
    this.world = world;
    this.controller = controller;
    this.engine = engine;
    boolean whole =
        world.scenario.schedule().isEndless() || world.steps >= world.scenario.schedule().horizon();
    this.designedCost = whole && !world.hasLiveReference() ? designedCost : Double.NaN;
    album = new Album(world);
    tallies = new Tally[world.steps + 1];
    figures = new Figures(world);
    judge = new Judge(world);
  }

  void add(int t, Tally tally) {
    if (tallies[t] == null) tallies[t] = tally;
    else tallies[t].merge(tally);
  }

  void add(Score score) {
    figures.add(score);
    judge.add(score);
  }

  /** The verdicts and figures, with all that a report or a trace shows. */
  public Outcome outcome() {
    return outcome(Forecast.of(world, album), true);
  }

  /** The verdicts and figures alone, which may be much quicker. */
  public Outcome brief() {
    boolean known = !Double.isNaN(designedCost) && world.scenario.objective().isEmpty();
    return outcome(known ? new Forecast(world) : Forecast.of(world, album), false);
  }

  private Outcome outcome(Forecast forecast, boolean whole) {
    List<Figure> found = figures.list(forecast, designedCost);
    List<String> notes = new ArrayList<>(Remarks.notes(world, controller, figures));
    notes.addAll(judge.notes());
    notes.addAll(PredictionGaps.notes(world, found, figures.idle.mean() > 0));
    return new Outcome(
        world.scenario,
        controller,
        new Setup(
            engine, world.plan.onModel(), world.agents, world.runs, world.steps, world.plan.seed()),
        judge.verdicts(found),
        judge.breaches(),
        found,
        whole ? new Charts(world, tallies, forecast).series() : List.of(),
        whole ? new Pictures(world, album, forecast).spreads() : List.of(),
        whole ? album.paths() : Paths.NONE,
        Remarks.episodes(world),
        List.copyOf(notes));
  }
}
