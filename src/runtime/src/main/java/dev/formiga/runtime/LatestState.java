package dev.formiga.runtime;

/**
 * A sensor for a state that is pushed rather than polled. It goes stale after the receiver's
 * timeout. Any thread may call it.
 */
public final class LatestState implements Sensor {
  private final Receiver receiver;
  private double[] latest = {};
  private long time;

  /** A sensor that knows nothing yet. */
  public LatestState(Receiver receiver) {
    this.receiver = receiver;
  }

  /** Records the state now, one number for each of the controller's state variables. */
  public synchronized void set(double... state) {
    if (latest.length != state.length) latest = new double[state.length];
    System.arraycopy(state, 0, latest, 0, state.length);
    time = receiver.now();
  }

  @Override
  public synchronized boolean read(double[] state) {
    if (latest.length != state.length || receiver.now() - time > receiver.timeout()) return false;
    System.arraycopy(latest, 0, state, 0, state.length);
    return true;
  }
}
