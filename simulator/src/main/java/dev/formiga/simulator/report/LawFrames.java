package dev.formiga.simulator.report;

import dev.formiga.fleet.page.Bins;
import dev.formiga.fleet.page.LawPicture;
import dev.formiga.runtime.Controller;
import dev.formiga.simulator.result.Outcome;
import dev.formiga.simulator.result.SamplePaths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The law at as many of its steps as fit in 1.1 MB. */
final class LawFrames {
  private static final int BYTES = 800_000;
  private static final int BYTES_OF_A_FRAME_ITSELF = 4_000;
  private static final long LOOK_UPS = 20_000_000;
  private static final int FRAMES = 121;
  private static final int VISITED_FRAMES = 40;

  private LawFrames() {}

  /** The frames of one of so many laws that share the budget. */
  static Map<String, Object> of(Outcome outcome, int laws) {
    Controller controller = outcome.controller();
    LawPicture picture = new LawPicture(controller.law(), visited(outcome.paths()));
    long limit =
        Math.min(
            BYTES / laws / (picture.frameSize() + BYTES_OF_A_FRAME_ITSELF),
            LOOK_UPS / picture.frameWork());
    int[] steps = Bins.pick(controller.law().steps(), (int) Math.max(2, Math.min(FRAMES, limit)));
    return Map.of(
        "layout", picture.layout(),
        "steps", steps,
        "frames", Arrays.stream(steps).mapToObj(picture::frame).toList(),
        "horizon", controller.schedule().horizon(),
        "tilted", controller.tilt() != null);
  }

  private static List<double[]> visited(SamplePaths paths) {
    List<double[]> states = new ArrayList<>();
    for (int frame : Bins.pick(paths.steps().length, VISITED_FRAMES)) {
      float[][] variables = paths.points()[frame];
      for (int plant = 0; plant < variables[0].length; plant++) {
        double[] state = new double[variables.length];
        for (int i = 0; i < state.length; i++) state[i] = variables[i][plant];
        states.add(state);
      }
    }
    return states;
  }
}
