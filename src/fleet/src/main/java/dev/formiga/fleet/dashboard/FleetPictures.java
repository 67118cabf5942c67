package dev.formiga.fleet.dashboard;

import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.broadcast.BroadcasterSnapshot;
import dev.formiga.runtime.Controller;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Draws a broadcaster's laws and maps, which travel apart from its bulletins. It serves one thread.
 */
final class FleetPictures {
  /** The key that tells a message of pictures from a bulletin. */
  static final String KEY = "pictures";

  /** A broadcaster waits longer after large pictures, to keep to this rate. */
  static final int BYTES_A_SECOND = 40_000;

  private static final int MAX_CLASSES = 6;

  /** Larger laws are left out, so that watching takes little from the broadcaster. */
  private static final int MAX_WORK = 1 << 18;

  private final Function<Controller, @Nullable Scenario> models;
  private @Nullable Controller drawn;
  private List<ClassPicture> classes = List.of();

  FleetPictures(Function<Controller, @Nullable Scenario> models) {
    this.models = models;
  }

  Map<String, Object> draw(BroadcasterSnapshot snapshot) {
    Controller controller = snapshot.status().controller();
    if (controller != drawn) follow(controller);
    RunMoment moment = new RunMoment(snapshot);
    return Map.of(
        "digest",
        controller.digest(),
        KEY,
        classes.stream().filter(any -> moment.hasPlan()).map(each -> each.draw(moment)).toList());
  }

  /** Uses the time between two drawings, so that a large map's spread does not fall behind. */
  void keepUp(BroadcasterSnapshot snapshot) {
    if (snapshot.status().controller() == drawn)
      classes.forEach(each -> each.keepUp(new RunMoment(snapshot)));
  }

  private void follow(Controller controller) {
    Scenario model = models.apply(controller);
    int shown = Math.min(MAX_CLASSES, controller.classes().size());
    classes =
        IntStream.range(0, shown)
            .mapToObj(
                c -> {
                  Controller part = controller.classes().get(c);
                  return new ClassPicture(
                      part, model == null ? null : modelOf(part, model), MAX_WORK / shown);
                })
            .toList();
    drawn = controller;
  }

  private static Scenario modelOf(Controller part, Scenario fleet) {
    return fleet.classes().stream()
        .filter(each -> each.name().equals(part.className()))
        .findFirst()
        .orElseThrow()
        .scenario();
  }
}
