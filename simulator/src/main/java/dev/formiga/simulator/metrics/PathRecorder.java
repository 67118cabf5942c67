package dev.formiga.simulator.metrics;

import dev.formiga.control.internal.input.Memory;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.result.AgentPaths;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Keeps every step of the first run's agents or, if they are too many, of some spread over them.
 */
public final class PathRecorder {
  /** The most numbers that the paths of one class may hold. */
  private static final double MAX_NUMBERS = 1 << 24;

  private final AgentPaths paths;
  private final int width;

  /** Makes room for one class's paths. */
  public PathRecorder(TrialContext context) {
    width = context.plant.states.dimension() + context.plant.actions.dimension();
    int steps = context.timeline.steps + 1;
    int agents = context.size.agents;
    int followed = (int) Math.max(1, Math.min(agents, MAX_NUMBERS / steps / width));
    Memory.requireMore(
        context.fleet.location().near("swarm").place(),
        8.0 * steps * (followed * width + 2),
        "these paths");
    double[][] values = new double[steps][followed * width];
    for (double[] step : values) Arrays.fill(step, Double.NaN);
    paths =
        new AgentPaths(
            context.className(),
            context.plant.states,
            context.plant.actions,
            IntStream.range(0, followed).map(k -> (int) ((long) k * agents / followed)).toArray(),
            values);
  }

  /** Records the state at a step of the followed agent at a position. */
  public void state(int t, int position, double[] point) {
    System.arraycopy(point, 0, paths.steps()[t], position * width, point.length);
  }

  /** Records the action at a step of the followed agent at a position. */
  public void action(int t, int position, double[] point) {
    System.arraycopy(
        point, 0, paths.steps()[t], (position + 1) * width - point.length, point.length);
  }

  /** What has been recorded. */
  public AgentPaths paths() {
    return paths;
  }
}
