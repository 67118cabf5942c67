package dev.formiga.simulator.metrics;

import dev.formiga.control.scenario.AgentClass;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.simulator.context.Timeline;
import dev.formiga.simulator.result.FloorUse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Records one run's last steps robot by robot, and its flows and waits cell by cell. */
final class FloorRecorder {
  private static final int FRAMES = 241;
  private static final int SHOWN_ROBOTS = 1000;

  /** The most kinds of robot that a picture can tell apart by colour. */
  private static final int MAX_LOADS = 4;

  private static final String ANY_ROBOT = "a robot";

  private final CellSpace map;
  private final int firstCounted;
  private final double weight;

  /** The load of a robot, by its class and its state's index within its cell. */
  private final int[][] loadOfState;

  private final int[] cellsBefore;
  private final int[] loadsBefore;
  private final FloorUse use;

  FloorRecorder(List<AgentClass> classes, int robots, Timeline timeline) {
    map = statesOf(classes.get(0));
    firstCounted = timeline.firstCharged() + 1;
    weight = 1.0 / (timeline.steps + 1 - firstCounted);
    cellsBefore = new int[robots];
    loadsBefore = new int[robots];
    loadOfState =
        classes.stream().map(each -> new int[statesOf(each).perCell()]).toArray(int[][]::new);
    List<String> loads = findLoads(classes);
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

  static CellSpace statesOf(AgentClass robots) {
    return (CellSpace) robots.scenario().plant().states();
  }

  /** Labels each class's loads. Where there are too few colours for that, it labels the classes. */
  private List<String> findLoads(List<AgentClass> classes) {
    if (classes.size() > MAX_LOADS) return List.of(ANY_ROBOT);
    List<String> labels = new ArrayList<>();
    for (int c = 0; c < classes.size(); c++) {
      String name = classes.get(c).name();
      ProductSpace own = statesOf(classes.get(c)).extras();
      int first = labels.size();
      int load = loadVariable(own.axes(), MAX_LOADS / classes.size());
      if (load < 0) {
        Arrays.fill(loadOfState[c], first);
        labels.add(name.isEmpty() ? ANY_ROBOT : name);
        continue;
      }
      Axis axis = own.axes().get(load);
      Arrays.setAll(loadOfState[c], x -> first + axis.nearest(own.point(x)[load]));
      for (int k = 0; k < axis.size(); k++)
        labels.add(
            (name.isEmpty() ? "" : name + ": ")
                + axis.name()
                + " = "
                + own.format(load, axis.value(k)));
    }
    return labels;
  }

  /**
   * The first of a robot's own variables that has the fewest values, or −1 if all have too many.
   */
  private static int loadVariable(List<Axis> axes, int mostValues) {
    return IntStream.range(0, axes.size())
        .filter(v -> axes.get(v).size() <= mostValues && !axes.get(v).name().equals("heading"))
        .boxed()
        .min(Comparator.comparingInt(v -> axes.get(v).size()))
        .orElse(-1);
  }

  /** Takes a robot's cell at a step, its class, and the index of its state. */
  void observe(int t, int robot, int cell, int agentClass, int state) {
    int[] loads = loadOfState[agentClass];
    int load = state < 0 ? loadsBefore[robot] : loads[state % loads.length];
    int from = cellsBefore[robot];
    if (t >= firstCounted && cell != FloorMeter.GONE) {
      if (load != loadsBefore[robot]) use.loading()[from] += weight;
      if (cell == from) use.waiting()[from] += weight;
      else use.flows()[load][heading(from, cell)][from] += weight;
    }
    cellsBefore[robot] = cell;
    loadsBefore[robot] = load;
    int frame = t - use.firstStep();
    if (frame < 0 || robot >= SHOWN_ROBOTS) return;
    use.cells()[frame][robot] = cell;
    use.robotLoads()[frame][robot] = load;
  }

  private int heading(int from, int to) {
    int heading = 0;
    while (heading < 3 && FloorUse.neighbour(map, from, heading) != to) heading++;
    return heading;
  }

  FloorUse use() {
    return use;
  }
}
