package dev.formiga.fleet.page;

import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.law.PlannedPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Any law as numbers over a line, a plane or a map of its states, which law.js draws. */
public final class LawPicture {
  private static final int ACTIONS_OVER_A_LINE = 64;
  private static final int ACTIONS_OVER_A_PLANE = 6;

  private final Law law;
  private final Slice slice;
  private final LawReader reader;
  private final ChartAxis layers;

  /**
   * A picture for one thread.
   *
   * @param visited states that plants were in; they choose what is shown if not all can be
   */
  public LawPicture(Law law, List<double[]> visited) {
    this.law = law;
    slice = Slice.of(law.states(), law.path().map(path -> with(path, visited)).orElse(visited));
    boolean line = slice.y() == null;
    reader = LawReader.of(law, line ? ACTIONS_OVER_A_LINE : ACTIONS_OVER_A_PLANE, line);
    layers = reader.axis();
  }

  /** The visited states, and those of a path. */
  private static List<double[]> with(PlannedPath path, List<double[]> visited) {
    List<double[]> states = new ArrayList<>(visited);
    for (int t = 0; t <= path.steps(); t++) {
      double[] state = new double[path.states().dimension()];
      for (int v = 0; v < state.length; v++) state[v] = path.state(t, v);
      states.add(state);
    }
    return states;
  }

  /** The numbers in a frame, each of which takes a byte. */
  public int frameSize() {
    return slice.points().size() * layers.count();
  }

  /** About how many probabilities a frame has to look up. */
  public long frameWork() {
    return (long) slice.points().size() * Math.max(1, law.actions().size());
  }

  /** What is the same at every step. */
  public Map<String, Object> layout() {
    Map<String, Object> layout = new LinkedHashMap<>();
    layout.put("x", slice.x().data());
    if (slice.y() != null) layout.put("y", slice.y().data());
    layout.put("map", slice.map());
    int heading = law.states().variables().indexOf("heading");
    if (slice.map() && heading >= 0) {
      // A robot that turns moves forward in the heading at which the picture holds it.
      slice.points().stream()
          .filter(Objects::nonNull)
          .findFirst()
          .ifPresent(point -> layout.put("heading", law.states().format(heading, point[heading])));
    }
    layout.put("layers", layers.data());
    layout.put("probabilities", reader.givesProbabilities());
    layout.put("note", note() + omitted());
    return layout;
  }

  private String note() {
    return law.path().isPresent() && law.states().dimension() > 2
        ? "The other variables are on the planned path."
        : slice.note();
  }

  /**
   * A law with a path holds only near it, so the variables after the two that are shown follow the
   * path.
   */
  private double[] besidePath(int step, double[] state) {
    PlannedPath path = law.path().orElse(null);
    if (path == null) return state;
    double[] moved = state.clone();
    for (int v = 2; v < moved.length; v++) moved[v] = path.state(step, v);
    return moved;
  }

  private String omitted() {
    if (reader.givesProbabilities()) {
      return layers.count() < law.actions().size()
          ? " Neighbouring actions are added together."
          : "";
    }
    return layers.count() < law.actions().dimension()
        ? " Only the first action variables are shown."
        : "";
  }

  /** Each layer's number at one state, or null if the law has no action there. */
  public double @Nullable [] at(int step, double[] state) {
    return reader.read(step, state);
  }

  /** The law at one of its steps: a layer over the states for each action or action variable. */
  public Map<String, Object> frame(int step) {
    double[][] values = new double[layers.count()][slice.points().size()];
    for (int i = 0; i < slice.points().size(); i++) {
      double[] state = slice.points().get(i);
      double[] read = state == null ? null : reader.read(step, besidePath(step, state));
      for (int layer = 0; layer < values.length; layer++) {
        values[layer][i] = read == null ? Double.NaN : read[layer];
      }
    }
    Map<String, Object> frame = new LinkedHashMap<>();
    frame.put("layers", Arrays.stream(values).map(Raster::pack).toList());
    law.variances(step)
        .ifPresent(
            variances ->
                frame.put(
                    "std",
                    Arrays.stream(variances).limit(values.length).map(Math::sqrt).toArray()));
    return frame;
  }
}
