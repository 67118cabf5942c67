package dev.formiga.simulator.result;

/**
 * One requirement, judged over all runs.
 *
 * @param name the figure's name, or the user's own text for a {@code never} condition
 * @param rule what it asks, as in "at most 0.04" or "never level &lt; 1.5"
 * @param met whether it held. A limit with a risk holds unless the runs refute that risk
 * @param value a figure's mean over the runs, or the share of runs in which a condition occurred
 * @param bound the value's one-sided 95% confidence bound, on the side of the nearer limit; NaN if
 *     the runs are too few to give it, or to show a share within its risk
 * @param evidence a phrase for people, as in "0 of 1,000 runs: under 0.3% at 95%"
 * @param run the first run in which a condition occurred at that earliest step, or −1
 * @param step the earliest step at which it occurred in any run, or −1
 * @param restsOnMargins whether it is a limit whose risk the runs neither show nor refute, so that
 *     only the design's margins vouch for it
 */
public record RequirementResult(
    String name,
    String rule,
    boolean met,
    double value,
    double bound,
    String evidence,
    int run,
    int step,
    boolean restsOnMargins) {
  /**
   * Whether a search or a planner may accept it. They judge many designs with few runs each, so a
   * limit may rest on its margins. Any other requirement needs a bound.
   */
  public boolean isAcceptable() {
    return met && (restsOnMargins || !Double.isNaN(bound));
  }
}
