package dev.formiga.runtime;

/**
 * A sensor for a state that is pushed rather than polled. It goes stale after the receiver's
 * timeout. Any thread may call it.
 */
public final class LatestState implements Sensor {
  private final Receiver receiver;
  private double[] latest = {};
  private boolean[] latestBlocked = {};
  private boolean blocks;
  private long time;

  /** A sensor that knows nothing yet. */
  public LatestState(Receiver receiver) {
    this.receiver = receiver;
  }

  /** Records the state now, one number for each of the controller's state variables. */
  public synchronized void set(double... state) {
    if (latest.length != state.length) latest = new double[state.length];
    System.arraycopy(state, 0, latest, 0, state.length);
    blocks = false;
    time = receiver.now();
  }

  /** Records the state now, and whether each of the controller's actions is blocked. */
  public synchronized void set(double[] state, boolean[] blocked) {
    set(state);
    if (latestBlocked.length != blocked.length) latestBlocked = new boolean[blocked.length];
    System.arraycopy(blocked, 0, latestBlocked, 0, blocked.length);
    blocks = true;
  }

  @Override
  public synchronized boolean read(double[] state, boolean[] blocked) {
    if (!blocks) return read(state);
    if (latestBlocked.length != blocked.length) return false;
    System.arraycopy(latestBlocked, 0, blocked, 0, blocked.length);
    return read(state);
  }

  @Override
  public synchronized boolean read(double[] state) {
    if (latest.length != state.length || receiver.now() - time > receiver.timeout()) return false;
    System.arraycopy(latest, 0, state, 0, state.length);
    return true;
  }
}
