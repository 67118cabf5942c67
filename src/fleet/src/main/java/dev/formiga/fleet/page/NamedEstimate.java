package dev.formiga.fleet.page;

import static dev.formiga.fleet.page.PageData.clip;

import dev.formiga.control.filter.Filter;
import dev.formiga.control.filter.output.NamedBelief;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The estimates of a variable whose values are names, of which a mean would say nothing. With few
 * names it keeps the probability of each, and with more only the likeliest name.
 */
final class NamedEstimate {
  private static final int MAX_LINES = 6;
  private static final int NAME_LENGTH = 60;

  private final int variable;
  private final List<String> names;

  /** The probability of each name at each point of the chart, as [name][point]. */
  private final double[][] probabilities;

  private final int[] likeliest;
  private final double[] ofLikeliest;

  NamedEstimate(int variable, List<String> names, int points) {
    this.variable = variable;
    this.names = names;
    probabilities = new double[names.size() <= MAX_LINES ? names.size() : 0][points];
    likeliest = new int[points];
    ofLikeliest = new double[points];
  }

  void record(Filter filter, int point) {
    NamedBelief belief = new NamedBelief(filter, variable, names.size());
    for (int name = 0; name < probabilities.length; name++)
      probabilities[name][point] = belief.probability(name);
    likeliest[point] = belief.likeliest();
    ofLikeliest[point] = belief.probability(likeliest[point]);
  }

  /** What filter.js draws. Of many names, only those that were ever the likeliest are listed. */
  Map<String, Object> data() {
    if (probabilities.length > 0)
      return Map.of(
          "names", clipped(IntStream.range(0, names.size())), "probabilities", probabilities);
    int[] listed = Arrays.stream(likeliest).distinct().sorted().toArray();
    return Map.of(
        "names", clipped(Arrays.stream(listed)),
        "likeliest",
            Arrays.stream(likeliest).map(name -> Arrays.binarySearch(listed, name)).toArray(),
        "ofLikeliest", ofLikeliest);
  }

  private List<String> clipped(IntStream positions) {
    return positions.mapToObj(name -> clip(names.get(name), NAME_LENGTH)).toList();
  }
}
