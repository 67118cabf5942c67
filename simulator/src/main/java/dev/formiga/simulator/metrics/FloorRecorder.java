package dev.formiga.simulator.metrics;

import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.simulator.context.Timeline;
import dev.formiga.simulator.result.FloorUse;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Records one run's last steps robot by robot, and its flows and waits cell by cell. */
final class FloorRecorder {
  private static final int FRAMES = 241;
  private static final int SHOWN_ROBOTS = 1000;

  /** The most values that a variable may have, if a picture is to tell them apart by colour. */
  private static final int MAX_LOADS = 4;

  private final CellSpace map;
  private final int firstCounted;
  private final double weight;

  /** The load of a robot, by its state's index within its cell. */
  private final int[] loadOfState;

  private final int[] cellsBefore;
  private final int[] loadsBefore;
  private final FloorUse use;

  FloorRecorder(CellSpace map, int robots, Timeline timeline) {
    this.map = map;
    firstCounted = timeline.firstCharged() + 1;
    weight = 1.0 / (timeline.steps + 1 - firstCounted);
    cellsBefore = new int[robots];
    loadsBefore = new int[robots];
    loadOfState = new int[map.perCell()];
    List<String> loads = findLoads();
    int frames = Math.min(FRAMES, timeline.steps + 1);
    int shown = Math.min(SHOWN_ROBOTS, robots);
    use =
        new FloorUse(
            loads,
            timeline.steps + 1 - frames,
            new int[frames][shown],
            new int[frames][shown],
            new double[loads.size()][4][map.cellCount()],
            new double[map.cellCount()],
            new double[map.cellCount()]);
  }

  /** The load is the first of the robot's own variables that has the fewest values, if few. */
  private List<String> findLoads() {
    List<Axis> axes = map.extras().axes();
    int load =
        IntStream.range(0, axes.size())
            .filter(v -> axes.get(v).size() <= MAX_LOADS && !axes.get(v).name().equals("heading"))
            .boxed()
            .min(Comparator.comparingInt(v -> axes.get(v).size()))
            .orElse(-1);
    if (load < 0) return List.of("a robot");
    Axis axis = axes.get(load);
    Arrays.setAll(loadOfState, x -> axis.nearest(map.extras().point(x)[load]));
    return IntStream.range(0, axis.size())
        .mapToObj(k -> axis.name() + " = " + map.extras().format(load, axis.value(k)))
        .toList();
  }

  /** Takes each robot's cell at a step, and the index of its state. */
  void observe(int t, int[] cells, int[] states) {
    int frame = t - use.firstStep();
    for (int robot = 0; robot < cells.length; robot++) {
      int load =
          states[robot] < 0 ? loadsBefore[robot] : loadOfState[states[robot] % map.perCell()];
      int from = cellsBefore[robot];
      if (t >= firstCounted && cells[robot] != FloorMeter.GONE) {
        if (load != loadsBefore[robot]) use.loading()[from] += weight;
        if (cells[robot] == from) use.waiting()[from] += weight;
        else use.flows()[load][FloorMeter.heading(map, from, cells[robot])][from] += weight;
      }
      cellsBefore[robot] = cells[robot];
      loadsBefore[robot] = load;
      if (frame < 0 || robot >= SHOWN_ROBOTS) continue;
      use.cells()[frame][robot] = cells[robot];
      use.robotLoads()[frame][robot] = load;
    }
  }

  FloorUse use() {
    return use;
  }
}
