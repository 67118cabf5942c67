package dev.formiga.fleet.dashboard;

import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.fleet.broadcast.BroadcasterSnapshot;
import dev.formiga.fleet.broadcast.BroadcasterStatus;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Schedule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes a broadcaster's bulletins. It serves one thread. */
final class Telemetry {
  private final Function<Controller, @Nullable Scenario> models;
  private @Nullable Controller described;
  private @Nullable PlantValues plant;
  private @Nullable OutputValues outputs;

  Telemetry(Function<Controller, @Nullable Scenario> models) {
    this.models = models;
  }

  Bulletin write(BroadcasterSnapshot snapshot) {
    BroadcasterStatus status = snapshot.status();
    Controller controller = status.controller();
    List<WatchedValue> values = new ArrayList<>();
    List<Alert> alerts = new ArrayList<>();
    try {
      follow(controller);
      if (plant != null) plant.describe(new RunMoment(snapshot), values, alerts);
      if (outputs != null) outputs.describe(new RunMoment(snapshot), values, alerts);
    } catch (InputException e) {
      alerts.add(
          Alert.warn(
              "The readings cannot be checked", Phrases.sentence(String.valueOf(e.getMessage()))));
    }
    Schedule schedule = controller.schedule();
    Map<String, Double> designedFor = new TreeMap<>();
    for (Controller each : controller.classes())
      designedFor.put(each.className(), (double) each.swarm().agents());
    return new Bulletin(
        snapshot.now() / 1e9,
        status.phase(),
        controller.digest(),
        new Bulletin.LastFrame(
            snapshot.lastFrame(), snapshot.lastFrameTime() / 1e9, snapshot.nextFrameTime() / 1e9),
        Objects.requireNonNullElse(status.problem(), ""),
        designedFor,
        Map.of(
            "lastStep",
            schedule.ends() ? schedule.first() + schedule.horizon() : Double.NaN,
            "cycle",
            schedule.repeats() ? schedule.horizon() : Double.NaN,
            "overruns",
            (double) status.overruns(),
            "malformed",
            (double) status.malformed(),
            "readingAge",
            status.readingAge() < 0 ? Double.NaN : status.readingAge() / 1e9),
        alerts.stream()
            .sorted(Comparator.comparing(Alert::severity))
            .limit(Bulletin.MAX_LISTED)
            .toList(),
        values.stream().limit(Bulletin.MAX_LISTED).toList());
  }

  /** Takes up the controller's own model if it is a new one. */
  private void follow(Controller controller) {
    if (controller == described) return;
    Scenario model = models.apply(controller);
    plant =
        model != null && controller.swarm().shared() ? new PlantValues(model, controller) : null;
    outputs = model == null ? null : new OutputValues(model, controller);
    described = controller;
  }
}
