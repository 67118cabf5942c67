package dev.formiga.control.model.objective;

import dev.formiga.control.model.population.Statistic;
import java.util.List;
import java.util.function.IntFunction;

/** What a fleet does when every agent follows {@code ideal.action}. */
public interface Baseline {
  /** The mean over all agents, at each move, of a mean that is given for each class and move. */
  double[] means(List<IntFunction<Statistic>> statistics);
}
