package dev.formiga.simulator.metrics;

import dev.formiga.control.feedback.Concern;
import dev.formiga.control.internal.input.Numbers;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the broadcasters of a trial's runs have warned of. Threads may share it. */
public final class FeedbackConcerns {
  private final Map<Concern, BitSet> runs = new EnumMap<>(Concern.class);
  private final Map<Concern, Integer> firstSteps = new EnumMap<>(Concern.class);

  /** Records that a run's broadcaster had a concern at step t. */
  public synchronized void add(Concern concern, int run, int t) {
    runs.computeIfAbsent(concern, unused -> new BitSet()).set(run);
    firstSteps.merge(concern, t, Math::min);
  }

  /** A note for each concern that some run had. */
  public synchronized List<String> notes() {
    return runs.entrySet().stream()
        .map(
            seen ->
                String.format(
                    Locale.ROOT,
                    "In %s, from step %,d at the earliest, %s. %s.",
                    Numbers.count(seen.getValue().cardinality(), "run"),
                    firstSteps.get(seen.getKey()),
                    seen.getKey().what(),
                    seen.getKey().advice()))
        .toList();
  }
}
