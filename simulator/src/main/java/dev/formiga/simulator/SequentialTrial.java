package dev.formiga.simulator;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.model.Simulation;
import dev.formiga.simulator.result.Conclusion;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.RequirementResult;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.Function;

/** A sequential test: a trial that gives no verdict is made again with more runs. */
final class SequentialTrial {
  private static final int MORE_RUNS_FACTOR = 4;

  /**
   * No further trial has over this many times the fewest runs that could be a go. So at most four
   * trials can show a risk, each at 95%, and a law that sits on its risk is given up.
   */
  private static final int MAX_RUNS_FACTOR = 64;

  private SequentialTrial() {}

  /**
   * Returns the outcome of the last trial that was finished, without its series.
   *
   * @param first the plan of the first trial. The others differ only in their number of runs
   * @param time after which it gives up a further trial. The first is always finished
   */
  static Outcome run(Function<Plan, Trial> trial, Plan first, Duration time) {
    long began = System.nanoTime();
    Progress deadline =
        (done, total) -> {
          if (time.minusNanos(System.nanoTime() - began).isNegative())
            throw new CancellationException();
        };
    Outcome outcome = trial.apply(first).simulate(Progress.NONE).brief();
    try {
      for (int runs = nextRuns(outcome); runs > 0; runs = nextRuns(outcome))
        outcome = trial.apply(first.withRuns(runs)).simulate(deadline).brief();
    } catch (CancellationException expected) {
      // The last trial that was finished stands, with no verdict.
    }
    return outcome;
  }

  /** The runs of the trial that is to follow this one, or 0 if none is. */
  static int nextRuns(Outcome outcome) {
    if (outcome.conclusion() != Conclusion.TOO_FEW_RUNS) return 0;
    long fewest =
        outcome.notShown().stream().mapToLong(RequirementResult::fewestRuns).max().orElseThrow();
    long runs = Math.max(fewest, (long) MORE_RUNS_FACTOR * outcome.setup().runs());
    return runs > Simulation.MAX_RUNS || runs > MAX_RUNS_FACTOR * fewest ? 0 : (int) runs;
  }
}
