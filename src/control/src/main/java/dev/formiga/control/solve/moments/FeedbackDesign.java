package dev.formiga.control.solve.moments;

import dev.formiga.control.model.objective.BoundTerm;
import dev.formiga.control.model.objective.TermOutput;
import dev.formiga.control.model.population.FeedbackBand;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.population.ClassTilt;
import dev.formiga.control.solve.population.FiniteClasses;
import dev.formiga.runtime.law.Tilt;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** What feedback needs to steer a plan: each class's tilt, and the band that it keeps to. */
final class FeedbackDesign {
  private final MomentProblem problem;
  private final LevelSearch.Result result;
  private final Stretch stretch;
  private final DrawShifts shifts;

  /** The position of the steered term among those that are about an output. */
  final int steered;

  private FeedbackDesign(MomentProblem problem, LevelSearch.Result result, int steered) {
    this.problem = problem;
    this.result = result;
    this.steered = steered;
    stretch = result.search().plan().stretch;
    shifts = new DrawShifts(result.search().plan(), steered);
  }

  /**
   * The design, unless the scenario asks for no feedback or cannot have any.
   *
   * @param notes takes a sentence that says why feedback cannot steer some or all of the classes
   */
  static Optional<FeedbackDesign> of(
      MomentProblem problem, LevelSearch.Result result, Consumer<String> notes) {
    Scenario scenario = problem.fleet.scenario;
    OptionalInt position = scenario.objective().orElseThrow().steered();
    if (position.isEmpty()) return Optional.empty();
    BoundTerm term = problem.terms().get(position.getAsInt());
    if (term.term().reference().isEmpty() && !scenario.simulation().feedback())
      return Optional.empty();
    if (!problem.finite.map(FiniteClasses::canTilt).orElse(true))
      return none("a tilt would take the law of a class on a grid out of its family", notes);

    FeedbackDesign design = new FeedbackDesign(problem, result, problem.priced.indexOf(term));
    String obstacle = design.shifts.obstacle().orElse(null);
    if (obstacle != null) {
      if (problem.finite.isEmpty()) return none(obstacle, notes);
      design.shifts.clear();
      notes.accept(
          "Feedback steers only the classes that have a finite set of states. For the others, "
              + obstacle
              + ".");
    }
    return Optional.of(design);
  }

  private static Optional<FeedbackDesign> none(String reason, Consumer<String> notes) {
    notes.accept(
        "The fleet follows its plan with no feedback, since "
            + reason
            + ". Simulate with vary or truth to see how far it may drift.");
    return Optional.empty();
  }

  /** What the limits ask of feedback at each step of the controller. */
  FeedbackBand band() {
    FeedbackBand band = FeedbackBand.unlimited(stretch.storedSteps());
    BoundTerm first = problem.priced.get(steered);
    TermOutput output = first.output().orElseThrow().stated();
    for (int k = 0; k < problem.priced.size(); k++) {
      BoundTerm term = problem.priced.get(k);
      TermLevels levels = result.levels().get(k);
      if (!term.output().orElseThrow().stated().isSameAs(output)) {
        levels.openLoopWhileBinding(band, result.search().prices()[k]);
        continue;
      }
      levels.narrow(band, result.forecasts().get(k), shifts);
      // Nothing bounds the load that a reference would make finite classes postpone.
      if (problem.finite.isPresent()
          && first.term().reference().isPresent()
          && term.term().risk().isPresent()) Arrays.fill(band.openLoop(), 1);
    }
    return band;
  }

  /** How feedback bends the law of the class at a position in the scenario. */
  Tilt tilt(int position) {
    List<Integer> continuous = problem.fleet.positions;
    if (continuous.contains(position)) return shifts.tilt(continuous.indexOf(position));
    int c = position - (int) continuous.stream().filter(other -> other < position).count();
    return ClassTilt.of(
        problem.finiteClasses().get(c),
        c,
        problem.priced.get(steered).output().orElseThrow(),
        stretch.storedSteps(),
        step -> stretch.move(stretch.firstStoredStep() + step));
  }
}
