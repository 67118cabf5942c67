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
 * @param fewestRuns the fewest runs that can give it a bound. A risk needs more if some of them
 *     fail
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
    long fewestRuns) {
  /** Whether it was met and has a bound. A go needs that of every requirement. */
  public boolean isShown() {
    return met && !Double.isNaN(bound);
  }
}
