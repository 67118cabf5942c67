package dev.formiga.fleet.gateway;

import dev.formiga.agent.release.ReceiverHost;
import dev.formiga.agent.threads.DutyCycleThread;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.wiring.WiredInput;
import dev.formiga.control.wiring.Wiring;
import dev.formiga.fleet.gateway.SavedDevices.SavedDevice;
import dev.formiga.fleet.source.ControllerCache;
import dev.formiga.runtime.Actuator;
import dev.formiga.runtime.Agent;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.Sensor;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives each device of a wiring one of the runtime's agents, with the device's messages as its
 * sensor and the device's commands as its actuator. Call {@link #startProbes} once, and {@link
 * #poll} several times a second. Any thread may call it.
 */
public final class Gateway {
  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);

  private static final long LOG_INTERVAL = 1_000_000_000;

  /** The delay of the devices' messages is measured this often in the life of a reading. */
  private static final int PROBES_PER_READING = 10;

  private static final String DELAYED =
      "the devices' messages may be stale when they arrive: this host or their broker is overloaded";

  private static final String HELD_BACK =
      "the devices' broker is so slow that commands would arrive too late";

  /** Makes the agent of one device. */
  @FunctionalInterface
  public interface AgentFactory {
    Agent create(String id, Sensor sensor, Actuator actuator);
  }

  private final Wiring wiring;
  private final Receiver receiver;
  private final DeviceBus bus;
  private final LongSupplier clock;
  private final ConditionLog log;

  private final ControllerCache<WiredController> prepared = new ControllerCache<>();

  /** The devices in the order of their ids. There are none before the first controller. */
  private final List<Device> devices = new ArrayList<>();

  private @Nullable WiredController current;
  private SavedDevices saved;
  private long loggedAt;
  private boolean delayLogged;

  /**
   * Refuses a wiring that does not fit the receiver's controller, if that has one.
   *
   * @param clock the receiver's, in nanoseconds
   * @param saved what it knew before a restart
   */
  public Gateway(
      Wiring wiring, Receiver receiver, DeviceBus bus, LongSupplier clock, SavedDevices saved) {
    this.saved = saved;
    this.wiring = wiring;
    this.receiver = receiver;
    this.bus = bus;
    this.clock = clock;
    loggedAt = clock.getAsLong();
    log = new ConditionLog(wiring.ids(), loggedAt);
    Controller controller = receiver.controller();
    if (controller != null) use(controller);
  }

  /** Makes the devices' agents, and adds the devices' topics to a router. Call it once. */
  public void attach(AgentFactory agents, TopicRouter router) {
    List<InputWarnings> warnings = wiring.reads().stream().map(InputWarnings::new).toList();
    for (int d = 0; d < wiring.ids().size(); d++) {
      String id = wiring.ids().get(d);
      DevicePort port = new DevicePort(d);
      port.agent = agents.create(id, port, port);
      for (int i = 0; i < warnings.size(); i++) {
        int input = i;
        WiredInput wired = wiring.reads().get(i);
        List<String> field = wired.field(id);
        router.add(
            wired.topic(),
            id,
            message -> onMessage(port.device, input, field, message, warnings.get(input)));
      }
    }
    bus.onConnect(this::onConnect);
  }

  /**
   * Prepares for a controller that may come into use. No device waits for this.
   *
   * @throws IllegalArgumentException if its variables are not those in use
   * @throws dev.formiga.control.io.InputException if the wiring does not fit it
   */
  public void prepare(Controller next) {
    Controller now = receiver.controller();
    String conflict = now == null ? null : ReceiverHost.conflict(now, next).orElse(null);
    if (conflict != null) throw new IllegalArgumentException(conflict);
    var unused = wire(next);
  }

  /** Sends the commands that have fallen due, and logs the devices whose condition has changed. */
  public void poll() {
    List<DeviceCondition> conditions;
    long now;
    String warning;
    synchronized (this) {
      if (current == null) return;
      // A bus that is full takes only the first few commands, so no device is always the last.
      int first = ThreadLocalRandom.current().nextInt(devices.size());
      for (int d = 0; d < devices.size(); d++)
        devices.get((first + d) % devices.size()).poll(context(current));
      now = clock.getAsLong();
      if (now - loggedAt < LOG_INTERVAL) return;
      loggedAt = now;
      conditions = conditions();
      String delay = delay();
      warning = delayLogged ? null : delay;
      delayLogged = delay != null;
    }
    // The lock is not held here, because a log that blocks must not hold up the agents.
    if (warning != null) LOG.warn("Holding back commands, because {}.", warning);
    log.update(conditions, now);
  }

  /**
   * Pings the devices' broker until the result is closed. Readings count as older by the time since
   * the last ping, so this has a thread of its own, which a slow disk or log cannot hold up.
   */
  public Closeable startProbes() {
    DutyCycleThread thread = new DutyCycleThread("formiga-probes", this::probe, () -> {});
    thread.start();
    return thread::close;
  }

  private long probe() {
    bus.probe();
    return Math.min(DeviceBus.MAX_PROBE_INTERVAL, shortestStale() / PROBES_PER_READING);
  }

  /** How many devices are in each condition, by its {@link DeviceCondition#key}. */
  public Map<String, Long> counts() {
    List<DeviceCondition> conditions = conditions();
    Map<String, Long> counts = new LinkedHashMap<>();
    for (DeviceCondition condition : DeviceCondition.values()) {
      counts.put(condition.key(), (long) Collections.frequency(conditions, condition));
    }
    return counts;
  }

  /** How many devices still follow a command whose replacement could not be sent. */
  public synchronized long unsent() {
    return devices.stream().filter(Device::hasUnsentCommand).count();
  }

  /** What keeps the gateway from serving its devices, or null if nothing does. */
  public @Nullable String problem() {
    if (!bus.isConnected()) return "not connected to the devices' broker";
    return delay();
  }

  /** Which delay is holding back commands, or null if none is. */
  private synchronized @Nullable String delay() {
    if (!bus.isConnected()) return null;
    if (bus.maxDelay() > shortestStale()) return DELAYED;
    return devices.stream().anyMatch(Device::isHeldBack) ? HELD_BACK : null;
  }

  /** The least time for which a reading is believed, or the greatest long if none expires. */
  private synchronized long shortestStale() {
    if (current == null) return receiver.timeout();
    DeviceContext context = context(current);
    return current.inputs.stream()
        .filter(WiredController.BoundInput::expires)
        .mapToLong(input -> context.stale(input.input()))
        .min()
        .orElse(Long.MAX_VALUE);
  }

  /** A number that grows whenever a device gets a new action or is switched by hand. */
  synchronized long changes() {
    return devices.stream().mapToLong(Device::changes).sum();
  }

  /** What it would need to know after a restart. */
  synchronized SavedDevices snapshot() {
    if (current == null) return SavedDevices.NONE;
    long now = clock.getAsLong();
    Map<String, SavedDevice> byId = new HashMap<>();
    for (Device device : devices) byId.put(device.id, device.snapshot(now));
    return new SavedDevices(current.variables(), byId, 0);
  }

  private synchronized List<DeviceCondition> conditions() {
    if (current == null) return Collections.nCopies(wiring.ids().size(), DeviceCondition.SILENT);
    DeviceContext context = context(current);
    return devices.stream().map(device -> device.condition(context)).toList();
  }

  private synchronized void onConnect() {
    devices.forEach(Device::onReconnection);
  }

  private void onMessage(
      int device, int input, List<String> field, DeviceMessage message, InputWarnings warnings) {
    long sentAt = clock.getAsLong() - bus.maxDelay();
    String text = message.text(field);
    if (text == null) {
      warnings.onMissing(message);
      return;
    }
    double value;
    synchronized (this) {
      if (current == null) return;
      value = current.inputs.get(input).decoder().decode(text);
      devices.get(device).onReading(input, value, sentAt, context(current));
    }
    warnings.onValue(message, value);
  }

  private DeviceContext context(WiredController wired) {
    return new DeviceContext(
        wiring, wired, clock.getAsLong(), receiver.period(), receiver.timeout());
  }

  private synchronized WiredController use(Controller controller) {
    if (current != null && current.controller.digest().equals(controller.digest())) return current;
    WiredController next = wire(controller);
    // Only a release that was stored under another wiring can have other variables.
    if (current == null || ReceiverHost.conflict(current.controller, controller).isPresent()) {
      devices.clear();
      for (String id : wiring.ids()) devices.add(new Device(id, bus, next, clock.getAsLong()));
      restore(next);
      if (!next.unreadNames().isEmpty())
        LOG.info("Carrying {} from the actions that are sent.", Names.list(next.unreadNames()));
    }
    current = next;
    return next;
  }

  private void restore(WiredController wired) {
    if (saved.variables().equals(wired.variables())) {
      for (Device device : devices) {
        SavedDevice known = saved.byId().get(device.id);
        if (known != null) device.restore(known, saved.age(), context(wired));
      }
    }
    saved = SavedDevices.NONE;
  }

  private WiredController wire(Controller controller) {
    return prepared.get(controller, each -> new WiredController(wiring, each));
  }

  /** The sensor and the actuator of one device's agent. */
  private final class DevicePort implements Sensor, Actuator {
    private final int device;
    private @Nullable Agent agent;

    DevicePort(int device) {
      this.device = device;
    }

    @Override
    public boolean read(double[] state) {
      synchronized (Gateway.this) {
        DeviceContext context = contextOfAgent();
        return devices.get(device).read(state, context);
      }
    }

    @Override
    public void apply(long step, double[] action, boolean safe) {
      pass(step, action, safe);
    }

    @Override
    public void release(long step) {
      pass(step, null, true);
    }

    private void pass(long step, double @Nullable [] action, boolean safe) {
      synchronized (Gateway.this) {
        DeviceContext context = contextOfAgent();
        devices.get(device).apply(step, action, safe, context);
      }
    }

    private DeviceContext contextOfAgent() {
      return context(use(Objects.requireNonNull(Objects.requireNonNull(agent).controller())));
    }
  }
}
