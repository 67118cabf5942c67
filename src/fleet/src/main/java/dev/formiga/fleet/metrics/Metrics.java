package dev.formiga.fleet.metrics;

import dev.formiga.agent.Agents;
import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.agent.status.Vitals;
import dev.formiga.agent.transport.Transport;
import dev.formiga.control.feedback.Concern;
import dev.formiga.fleet.broadcast.Broadcaster;
import dev.formiga.fleet.broadcast.BroadcasterStatus;
import dev.formiga.fleet.broadcast.RunPhase;
import dev.formiga.fleet.broadcast.SentStep;
import dev.formiga.fleet.gateway.Gateway;
import dev.formiga.fleet.payload.Belief;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.wire.FrameVerdict;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** What agents and broadcasters measure, as docs/metrics.md lists it. */
public final class Metrics {
  private Metrics() {}

  /** The metrics of the agents on a transport. */
  public static MetricRegistry of(
      Transport transport,
      Agents agents,
      Supplier<UpdateStatus> status,
      BooleanSupplier clash,
      BooleanSupplier consumerStalled) {
    Receiver receiver = agents.receiver();
    MetricRegistry registry =
        new MetricRegistry(transport::isConnected, () -> Vitals.of(agents).controller(), status);
    registry.gauge("agents", "Agents on this connection.", agents::size);
    registry.gauge("agents_safe", "Agents whose safe action is in force.", agents::safe);
    registry.counter("actions", "Actions drawn from the law.", agents::actions);
    registry.counters(
        "frames_received",
        "Messages on the frame topic.",
        "verdict",
        FrameVerdict.values(),
        receiver::count);
    registry.counter("steps_missed", "Steps that brought no fresh frame.", receiver::missed);
    registry.seconds("frame_age", "Time since the last fresh frame.", receiver::frameAge);
    registry.flag("id_clash", "Whether another process has this id.", clash);
    registry.flag("consumer_stalled", "Whether the actions are not being read.", consumerStalled);
    registry.require(() -> !consumerStalled.getAsBoolean(), "the actions are not being read");
    registry.require(() -> !agents.isStalled(), "the agents are stalled");
    registry.require(() -> !agents.isSafeActionFailing(), "the safe action fails");
    registry.require(() -> receiver.controller() != null, "no controller");
    registry.require(
        () -> receiver.frameAge() >= 0 && receiver.frameAge() < receiver.timeout(),
        "no fresh frames");
    return registry;
  }

  /** Adds a gateway's metrics to those of its agents. */
  public static void add(MetricRegistry registry, Gateway gateway) {
    registry.gauges("devices", "The gateway's devices.", "condition", gateway::counts);
    registry.requireNo(gateway::problem);
  }

  /** The metrics of a broadcaster. */
  public static MetricRegistry of(Broadcaster broadcaster, Supplier<UpdateStatus> status) {
    Supplier<BroadcasterStatus> now = broadcaster::status;
    MetricRegistry registry =
        new MetricRegistry(
            () -> now.get().connected(), () -> now.get().controller().digest(), status);
    registry.flag(
        "leading", "Whether this broadcaster is the one that sends.", broadcaster::isLeading);
    registry.label(
        "phase",
        "1 for where the run stands.",
        "phase",
        () -> MetricRegistry.word(now.get().phase()));
    registry.gauge("step", "The step of the next frame.", () -> now.get().step());
    registry.seconds("period", "The length of a step.", () -> now.get().period());
    registry.counter("frames_sent", "Frames sent.", () -> now.get().frames());
    registry.counter("overruns", "Ticks passed over for being late.", () -> now.get().overruns());
    registry.counter("takeovers", "Times that it has begun to lead.", () -> now.get().takeovers());
    registry.counter("readings", "Readings that were of use.", () -> now.get().readings());
    registry.counter(
        "readings_malformed", "Readings that were skipped.", () -> now.get().malformed());
    registry.seconds(
        "reading_age", "Time since the last reading of use.", () -> now.get().readingAge());
    AtomicReference<SentStep> last = new AtomicReference<>();
    broadcaster.addStepListener(last::set);
    Supplier<Optional<SentStep>> led =
        () -> Optional.ofNullable(last.get()).filter(unused -> broadcaster.isLeading());
    registry.gauges(
        "reading", "The newest value of each reading.", "name", () -> readings(broadcaster));
    registry.real(
        "reference",
        "What the fleet's last reading should have been.",
        () -> led.get().map(SentStep::reference).orElse(Double.NaN));
    registry.real(
        "feedback",
        "The tilt in the last frame.",
        () -> led.get().map(SentStep::feedback).orElse(Double.NaN));
    for (Concern concern : Concern.values()) {
      registry.flag(
          MetricRegistry.word(concern),
          "Whether " + concern.what() + ".",
          () -> Belief.concernOf(now.get().belief()) == concern);
    }
    registry.requireNo(() -> now.get().problem());
    registry.require(() -> !lacksReadings(now.get()), "no fresh readings");
    return registry;
  }

  private static Map<String, Double> readings(Broadcaster broadcaster) {
    Map<String, Double> newest = new TreeMap<>();
    for (Reading reading : broadcaster.snapshot().heard().readings()) {
      reading
          .values()
          .forEach(
              (name, value) -> {
                if (value instanceof Double number) newest.put(name, number);
              });
    }
    return newest;
  }

  private static boolean lacksReadings(BroadcasterStatus status) {
    return status.blind() || (status.leading() && status.phase() == RunPhase.WAITING);
  }
}
