package dev.formiga.control.model.objective;

/** What a fleet does when every agent follows {@code ideal.action}. */
public interface Baseline {
  /** The mean of an output's statistic over all agents, at each move. */
  double[] means(BoundOutput output);

  /** About the most by which two agents differ in an output, if their states are continuous. */
  default double range(TermOutput output) {
    throw new IllegalStateException("an output's table gives its range");
  }
}
