package dev.formiga.fleet.gateway;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.fleet.gateway.CommandChannel.ChannelTiming;
import dev.formiga.fleet.gateway.SavedDevices.SavedDevice;
import dev.formiga.fleet.gateway.WiredController.BoundInput;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What a gateway knows of one device, and what it has told it. It serves one thread at a time, and
 * its times are in nanoseconds.
 */
final class Device {
  /** A state is moved on by the clock once its agent has not asked for it for so many periods. */
  private static final int IDLE_PERIODS = 4;

  /** A saved state that is older than so many periods says no more than {@code initial} does. */
  private static final int MAX_RESTORED_PERIODS = 1000;

  final String id;

  private final DeviceBus bus;
  private final double[] readings;
  private final long[] reportedAt;
  private final CommandChannel[] channels;

  /** The action of the step that is under way. */
  private final double[] action;

  /** Its agent's last decision, with NaN where there was nothing to apply. */
  private final double[] decision;

  private CarriedState carried;
  private long manualUntil;
  private boolean silent = true;
  private boolean heldBack;
  private long changes;

  /** When a decision on the state that its agent last read will be stale. */
  private long stateExpiresAt;

  private boolean stateWasRead;

  /** The time from which its agent's last decision must no longer reach it. */
  private long decisionExpiresAt;

  Device(String id, DeviceBus bus, WiredController wired, long now) {
    this.id = id;
    this.bus = bus;
    readings = Vectors.unknown(wired.inputs.size());
    reportedAt = new long[readings.length];
    channels = new CommandChannel[wired.encoders.size()];
    Arrays.setAll(channels, unused -> new CommandChannel(now));
    action = Vectors.unknown(channels.length);
    decision = Vectors.unknown(channels.length);
    carried = CarriedState.initial(wired, now);
    manualUntil = now;
  }

  /**
   * Takes the value of one of the wiring's inputs, which is NaN if the device's text stood for
   * none.
   *
   * @param sentAt the earliest time at which the device may have sent it
   */
  void onReading(int input, double value, long sentAt, DeviceContext context) {
    WiredController wired = context.wired();
    long now = context.now();
    int confirms = wired.inputs.get(input).confirms();
    boolean moved = value != readings[input];
    readings[input] = value;
    reportedAt[input] = sentAt;
    if (confirms < 0 || Double.isNaN(value)) return;
    double reported = wired.encoders.get(confirms).round(value);
    boolean byHand = channels[confirms].onReport(reported, now, context.timing(confirms));
    // A device that has not moved yet, or has only just done so, corrects the step under way.
    boolean corrects = carried.isYoung(now, context.period()) || (!moved && carried.isDecided());
    if (corrects) action[confirms] = reported;
    followActionInForce(context);
    if (!byHand && !(moved && isManual(now))) return;
    manualUntil = now + context.manual();
    changes++;
    for (int v = 0; v < channels.length; v++) {
      channels[v].forgetCommand();
      channels[v].want(wired.fixedSafeValue(v));
    }
  }

  /** Writes the state for a new step, and returns false if the device must be left alone. */
  boolean read(double[] state, DeviceContext context) {
    WiredController wired = context.wired();
    advance(context);
    if (!wired.givesState || isManual(context.now()) || lacksReadings(context)) return false;
    System.arraycopy(carried.values(), 0, state, 0, state.length);
    stateExpiresAt = expiry(context);
    stateWasRead = true;
    return true;
  }

  /** Takes its agent's action for a step, or null if there is nothing to apply. */
  void apply(long step, double @Nullable [] decided, boolean safe, DeviceContext context) {
    advance(context);
    decisionExpiresAt = stateWasRead ? stateExpiresAt : context.now() + context.timeout();
    stateWasRead = false;
    carried.onDecision(step, safe, context.now(), context.period());
    noteSilence(context);
    for (int v = 0; v < channels.length; v++) {
      decision[v] =
          decided == null ? Double.NaN : context.wired().encoders.get(v).round(decided[v]);
      channels[v].want(decision[v]);
    }
    sendWhatIsDue(context);
  }

  /** Does what has fallen due with the passing of time. */
  void poll(DeviceContext context) {
    noteSilence(context);
    sendWhatIsDue(context);
    if (carried.age(context.now()) > IDLE_PERIODS * context.period()) advance(context);
  }

  void onReconnection() {
    for (CommandChannel channel : channels) channel.doubtDelivery();
  }

  DeviceCondition condition(DeviceContext context) {
    if (isManual(context.now())) return DeviceCondition.MANUAL;
    if (lacksReadings(context)) return DeviceCondition.SILENT;
    for (int v = 0; v < channels.length; v++) {
      if (channels[v].isDisobeyed(context.timing(v))) return DeviceCondition.DISOBEYING;
    }
    return DeviceCondition.SERVED;
  }

  /** Whether it still follows a command that should have been replaced. */
  boolean hasUnsentCommand() {
    for (CommandChannel channel : channels) {
      if (channel.isCommanded() && channel.hasUnsentChange()) return true;
    }
    return false;
  }

  /** Whether a command is due, and was not sent because it would arrive stale. */
  boolean isHeldBack() {
    return heldBack;
  }

  /** How often it has been given a new action or switched by hand. */
  long changes() {
    return changes;
  }

  SavedDevice snapshot(long now) {
    return new SavedDevice(
        carried.values().clone(),
        action.clone(),
        carried.step(),
        carried.age(now),
        carried.isDecided(),
        Math.max(0, manualUntil - now));
  }

  /** Takes up what was known of it so long ago. It sends its next command in any case. */
  void restore(SavedDevice saved, long age, DeviceContext context) {
    if (saved.state().length != carried.values().length || saved.action().length != channels.length)
      return;
    long now = context.now();
    manualUntil = now - age + saved.manual();
    if (age > MAX_RESTORED_PERIODS * context.period()) return;
    double[] state = carried.values();
    for (int v : context.wired().carried) {
      if (Double.isFinite(saved.state()[v])) state[v] = saved.state()[v];
    }
    carried = new CarriedState(state, saved.step(), now - age - saved.stepAge(), saved.decided());
    for (int v = 0; v < channels.length; v++) {
      long timer = context.timing(v).timer();
      if (timer == 0 || age < timer) action[v] = saved.action()[v];
      channels[v].assume(action[v]);
    }
  }

  private boolean isManual(long now) {
    return now - manualUntil < 0;
  }

  private boolean lacksReadings(DeviceContext context) {
    for (int i = 0; i < readings.length; i++) {
      BoundInput input = context.wired().inputs.get(i);
      if (!input.expires()) continue;
      if (Double.isNaN(readings[i]) || context.now() - reportedAt[i] > context.stale(input.input()))
        return true;
    }
    return false;
  }

  /**
   * When a decision that is made now will be stale. That is after the agents' timeout, or sooner if
   * a reading that it rests on is by then both stale and older than that timeout.
   */
  private long expiry(DeviceContext context) {
    long left = context.timeout();
    for (int i = 0; i < readings.length; i++) {
      BoundInput input = context.wired().inputs.get(i);
      if (!input.expires()) continue;
      long limit = Math.max(context.timeout(), context.stale(input.input()));
      left = Math.min(left, limit - (context.now() - reportedAt[i]));
    }
    return context.now() + left;
  }

  /**
   * A device that falls silent loses its action at once, however long the period is. If nothing has
   * replaced that action when the device reports again, it is taken up again, so that its timer is
   * renewed.
   */
  private void noteSilence(DeviceContext context) {
    if (silent == lacksReadings(context)) return;
    silent = !silent;
    for (int v = 0; v < channels.length; v++) {
      if (silent) channels[v].want(context.wired().fixedSafeValue(v));
      else if (Double.isNaN(channels[v].wanted()) && channels[v].inForce() == decision[v])
        channels[v].want(decision[v]);
    }
  }

  private void sendWhatIsDue(DeviceContext context) {
    heldBack = false;
    if (isManual(context.now())) return;
    for (int v = 0; v < channels.length; v++) {
      if (silent) leaveAlone(v, context);
      else if (channels[v].isDue(context.now(), context.timing(v))) send(v, context);
    }
    followActionInForce(context);
  }

  /** Ends the step under way if another action has come into force, and begins one with that. */
  private void followActionInForce(DeviceContext context) {
    boolean changed = false;
    for (int v = 0; v < action.length; v++)
      changed |= Double.compare(action[v], channels[v].inForce()) != 0;
    if (!changed) return;
    if (!carried.hasJustBegun(context.now())) {
      advance(context);
      carried.beginExtraStep(context.now());
    }
    for (int v = 0; v < action.length; v++) action[v] = channels[v].inForce();
    changes++;
  }

  /** Takes back the gateway's own command with the fixed safe action, and then sends no more. */
  private void leaveAlone(int variable, DeviceContext context) {
    CommandChannel channel = channels[variable];
    channel.want(context.wired().fixedSafeValue(variable));
    if (channel.isCommanded() && channel.hasUnsentChange()) send(variable, context);
    if (!channel.hasUnsentChange()) channel.forgetCommand();
  }

  /** Sends the wanted value, unless it would arrive stale. A fixed safe action never is. */
  private void send(int variable, DeviceContext context) {
    CommandChannel channel = channels[variable];
    boolean stale = context.now() + bus.roundTrip() - decisionExpiresAt > 0;
    if (stale && channel.wanted() != context.wired().fixedSafeValue(variable)) {
      heldBack = true;
      return;
    }
    CommandEncoder encoder = context.wired().encoders.get(variable);
    byte[] payload = encoder.payload(id, channel.wanted()).getBytes(StandardCharsets.UTF_8);
    ChannelTiming timing = context.timing(variable);
    if (bus.send(encoder.output().topic(id), payload)) channel.onSent(context.now(), timing);
  }

  /** Ends the last step under its action, and then puts in the latest readings. */
  private void advance(DeviceContext context) {
    WiredController wired = context.wired();
    carried.advance(wired, action, context.now(), context.period());
    double[] state = carried.values();
    for (int i = 0; i < readings.length; i++) {
      int variable = wired.inputs.get(i).stateVariable();
      if (variable >= 0 && !Double.isNaN(readings[i])) state[variable] = readings[i];
    }
    for (int v = 0; v < state.length; v++) {
      int repeated = wired.repeatedAction[v];
      if (repeated >= 0 && !Double.isNaN(action[repeated])) state[v] = action[repeated];
    }
  }
}
