package dev.formiga.agent;

import dev.formiga.runtime.Actuator;
import dev.formiga.runtime.Agent;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.Sensor;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** An agent with its sensor and actuator, each call of which is tracked by {@link CallTracker}. */
final class TrackedAgent implements Sensor, Actuator {
  final Agent agent;

  private final Sensor sensor;
  private final Actuator actuator;
  private final CallTracker calls;

  TrackedAgent(
      Receiver receiver,
      Sensor sensor,
      Actuator actuator,
      RandomGenerator random,
      CallTracker calls) {
    this.sensor = sensor;
    this.actuator = actuator;
    this.calls = calls;
    this.agent = new Agent(receiver, this, this, random);
  }

  /** Returns whether a callee that {@link CallTracker} reports is this agent's actuator. */
  boolean isActuating(@Nullable Object callee) {
    return callee == this;
  }

  @Override
  public boolean read(double[] state) {
    return sensor.read(state); // An agent calls only the form that also tells what is blocked.
  }

  @Override
  public boolean read(double[] state, boolean[] blocked) {
    boolean tracked = calls.begin(sensor);
    try {
      return sensor.read(state, blocked);
    } finally {
      calls.end(tracked);
    }
  }

  @Override
  public void apply(long step, double[] action, boolean safe) {
    boolean tracked = calls.begin(this);
    try {
      actuator.apply(step, action, safe);
    } finally {
      calls.end(tracked);
    }
  }

  @Override
  public void release(long step) {
    boolean tracked = calls.begin(this);
    try {
      actuator.release(step);
    } finally {
      calls.end(tracked);
    }
  }
}
