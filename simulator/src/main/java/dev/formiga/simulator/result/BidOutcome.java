package dev.formiga.simulator.result;

import dev.formiga.control.Design;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.scenario.Scenario;
import java.util.List;
import java.util.Optional;

/**
 * What the search for a bid found.
 *
 * @param scenario the scenario at the scale that was tried first
 * @param key the dotted key that held the scale
 * @param points every scale that was tried, from the least
 * @param design the design at the {@link #best} scale, if there is one
 */
public record BidOutcome(
    Scenario scenario, String key, List<Point> points, Optional<Design> design) {
  /**
   * One scale that was tried.
   *
   * @param amplitude the most by which the reference then departs from the baseline, in the term's
   *     units, or NaN if no term has a reference or there was no design
   * @param runs the number in its last trial, or 0 if there was no design
   * @param requirements the trial's verdicts, of which there are none if there was no design
   * @param notes the trial's notes, or else why there was no design
   * @param converged false if the design gave up, which says nothing about the fleet
   */
  public record Point(
      double scale,
      double amplitude,
      int runs,
      List<RequirementResult> requirements,
      List<Figure> figures,
      List<String> notes,
      boolean converged) {
    /** Whether there was a design, and its trial was a go. */
    public boolean passed() {
      return !requirements.isEmpty() && failed().isEmpty();
    }

    /** The names of the requirements that failed, or that the runs could not show to hold. */
    public List<String> failed() {
      return requirements.stream()
          .filter(one -> !one.isShown())
          .map(RequirementResult::name)
          .toList();
    }
  }

  /** The largest scale that met the requirements, if any did. */
  public Optional<Point> best() {
    return points.stream().filter(Point::passed).reduce((less, more) -> more);
  }

  /** Whether some scale met the requirements, and a larger one did not. */
  public boolean isFound() {
    return aboveBest().filter(Point::converged).isPresent();
  }

  private Optional<Point> aboveBest() {
    return best()
        .flatMap(best -> points.stream().filter(one -> one.scale() > best.scale()).findFirst());
  }

  /** Says what was found. */
  public String summary() {
    if (best().isEmpty()) return "No scale that was tried meets the requirements.";
    Point best = best().orElseThrow();
    String scale = key + " = " + Numbers.show(best.scale());
    if (aboveBest().isEmpty())
      return "The requirements do not limit the scale: they still hold at " + scale + ".";
    if (!isFound())
      return "The requirements hold at "
          + scale
          + ", but the next design did not converge, so a larger scale may do. "
          + aboveBest().orElseThrow().notes().get(0);
    return "The largest scale that meets the requirements is "
        + scale
        + (Double.isNaN(best.amplitude())
            ? "."
            : ", at which the reference departs from the baseline by up to "
                + Numbers.show(best.amplitude(), 4)
                + ".")
        + " It is a go in "
        + Numbers.count(best.runs(), "run")
        + ".";
  }
}
