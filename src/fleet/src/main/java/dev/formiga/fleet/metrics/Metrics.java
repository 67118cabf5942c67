package dev.formiga.fleet.metrics;

import dev.formiga.agent.Agents;
import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.agent.status.Vitals;
import dev.formiga.agent.transport.Transport;
import dev.formiga.fleet.broadcast.Broadcaster;
import dev.formiga.fleet.broadcast.BroadcasterStatus;
import dev.formiga.fleet.broadcast.RunPhase;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.wire.FrameVerdict;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** What agents and broadcasters measure, as docs/metrics.md lists it. */
public final class Metrics {
  private Metrics() {}

  /** The meters of the agents on a transport. */
  public static MetricRegistry of(
      Transport transport,
      Agents agents,
      Supplier<UpdateStatus> standing,
      BooleanSupplier clash,
      BooleanSupplier consumerStalled) {
    Receiver receiver = agents.receiver();
    MetricRegistry m =
        new MetricRegistry(transport::isConnected, () -> Vitals.of(agents).controller(), standing);
    m.gauge("agents", "Agents on this connection.", agents::size);
    m.gauge("agents_safe", "Agents whose safe action is in force.", agents::safe);
    m.counter("actions", "Actions drawn from the law.", agents::actions);
    m.counters(
        "frames_received",
        "Messages on the frame topic.",
        "verdict",
        FrameVerdict.values(),
        receiver::count);
    m.counter("steps_missed", "Steps that brought no fresh frame.", receiver::missed);
    m.seconds("frame_age", "Time since the last fresh frame.", receiver::frameAge);
    m.flag("id_clash", "Whether another process has this id.", clash);
    m.flag("consumer_stalled", "Whether the actions are not being read.", consumerStalled);
    m.require(() -> !consumerStalled.getAsBoolean(), "the actions are not being read");
    m.require(() -> !agents.isStalled(), "the agents are stalled");
    m.require(() -> !agents.isSafeActionFailing(), "the safe action fails");
    m.require(() -> receiver.controller() != null, "no controller");
    m.require(
        () -> receiver.frameAge() >= 0 && receiver.frameAge() < receiver.timeout(),
        "no fresh frames");
    return m;
  }

  /** The meters of a broadcaster. */
  public static MetricRegistry of(Broadcaster broadcaster, Supplier<UpdateStatus> standing) {
    Supplier<BroadcasterStatus> now = broadcaster::status;
    MetricRegistry m =
        new MetricRegistry(
            () -> now.get().connected(), () -> now.get().controller().digest(), standing);
    m.flag("leading", "Whether this broadcaster is the one that sends.", broadcaster::isLeading);
    m.label(
        "phase",
        "1 for where the run stands.",
        "phase",
        () -> MetricRegistry.word(now.get().phase()));
    m.gauge("step", "The step of the next frame.", () -> now.get().step());
    m.seconds("period", "The length of a step.", () -> now.get().period());
    m.counter("frames_sent", "Frames sent.", () -> now.get().frames());
    m.counter("overruns", "Ticks passed over for being late.", () -> now.get().overruns());
    m.counter("takeovers", "Times that it has begun to lead.", () -> now.get().takeovers());
    m.counter("readings", "Readings that were of use.", () -> now.get().readings());
    m.counter("readings_malformed", "Readings that were skipped.", () -> now.get().malformed());
    m.seconds("reading_age", "Time since the last reading of use.", () -> now.get().readingAge());
    m.requireNo(() -> now.get().problem());
    m.require(() -> !starves(now.get()), "no fresh readings");
    return m;
  }

  private static boolean starves(BroadcasterStatus status) {
    return status.blind() || (status.leading() && status.phase() == RunPhase.WAITING);
  }
}
