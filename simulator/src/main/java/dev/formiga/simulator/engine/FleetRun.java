package dev.formiga.simulator.engine;

import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.metrics.RunTotals;
import dev.formiga.simulator.metrics.StepStats;
import java.util.List;

/**
 * One run of all the classes of a fleet. Every class is measured before any acts, because the meter
 * reads them all. Every class decides before any moves, because robots may block each other. The
 * first class gathers what concerns the whole fleet.
 */
public final class FleetRun {
  private final List<ClosedLoopRun> classes;

  private final Changes changes;

  /** What happens to a run besides its steps. */
  public interface Changes {
    /** Nothing does. */
    Changes NONE = new Changes() {};

    /** Changes the world before a step is measured, and returns each class's step. */
    default List<StepContext> beforeMeasuring(List<StepContext> steps) {
      return steps;
    }

    /**
     * Changes the controller before the agents act, and returns each class's step. The statistics
     * are the whole fleet's.
     */
    default List<StepContext> beforeActing(List<StepContext> steps, StepStats measured) {
      return steps;
    }
  }

  public FleetRun(List<ClosedLoopRun> classes, Changes changes) {
    this.classes = classes;
    this.changes = changes;
  }

  /** Takes each class through its step, and returns the statistics of each. */
  public StepStats[] step(List<StepContext> shared) {
    List<StepContext> steps = changes.beforeMeasuring(shared);
    StepStats[] stats = new StepStats[classes.size()];
    for (int c = 0; c < stats.length; c++) stats[c] = classes.get(c).observe(steps.get(c));
    gather(stats);
    steps = changes.beforeActing(steps, stats[0]);
    for (int c = 0; c < stats.length; c++) classes.get(c).decide(steps.get(c), stats[c]);
    for (int c = 0; c < stats.length; c++) classes.get(c).act(steps.get(c), stats[c]);
    gather(stats);
    for (int c = 0; c < stats.length; c++) classes.get(c).totals().endStep(steps.get(c), stats[c]);
    return stats;
  }

  private void gather(StepStats[] stats) {
    for (int c = 1; c < stats.length; c++)
      classes.get(0).totals().gather(stats[0], classes.get(c).totals(), stats[c]);
  }

  /** Each class's totals, once the last step is done. */
  public List<RunTotals> finish() {
    classes.forEach(ClosedLoopRun::finish);
    return classes.stream().map(ClosedLoopRun::totals).toList();
  }
}
