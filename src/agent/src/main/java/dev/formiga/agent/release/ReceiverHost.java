package dev.formiga.agent.release;

import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.MapFrame;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import dev.formiga.runtime.wire.FrameVerdict;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Hands releases to the agents behind a receiver, which switch when frames name the new one. */
public final class ReceiverHost implements Host {
  private static final long TIME_TO_CONNECT = 1_000_000_000;

  private final Receiver receiver;
  private final Consumer<Controller> check;
  private final LongSupplier clock;
  private final long startTime;

  /**
   * Creates a host that refuses any controller whose variables or names differ from those of the
   * receiver's controller, because the sensors and actuators were written for those.
   */
  public ReceiverHost(Receiver receiver) {
    this(receiver, next -> requireSameMeaning(receiver.controller(), next), System::nanoTime);
  }

  /**
   * Creates a host with a check of the caller's own.
   *
   * @param check throws {@link IllegalArgumentException} at a controller that the agents' sensors
   *     and actuators cannot serve
   */
  public ReceiverHost(Receiver receiver, Consumer<Controller> check, LongSupplier clock) {
    this.receiver = receiver;
    this.check = check;
    this.clock = clock;
    this.startTime = clock.getAsLong();
  }

  @Override
  public void check(Controller controller) {
    check.accept(controller.forClass(receiver.agentClass()));
  }

  @Override
  public void resume(Controller controller) {
    receiver.stage(controller);
  }

  @Override
  public void resumeFollowed(Controller controller) {
    receiver.resume(controller);
  }

  @Override
  public long lacking() {
    return receiver.lacking();
  }

  @Override
  public void holdEarlier(Controller controller) {
    receiver.holdEarlier(controller);
  }

  @Override
  public @Nullable Controller followed() {
    return receiver.followed();
  }

  @Override
  public boolean stage(Controller controller) {
    // A receiver that has heard nothing switches at once. Just after a start, that would take it
    // off the controller that the rest of the fleet still runs.
    boolean listened =
        receiver.count(FrameVerdict.FRESH) + receiver.count(FrameVerdict.FOREIGN) > 0
            || clock.getAsLong() - startTime >= TIME_TO_CONNECT + receiver.timeout();
    if (!listened && receiver.controller() != null) return false;
    receiver.stage(controller);
    return true;
  }

  @Override
  public @Nullable Controller running() {
    return receiver.controller();
  }

  /** Why sensors and actuators that serve one controller cannot serve the next, if they cannot. */
  public static Optional<String> conflict(Controller now, Controller next) {
    if (!haveSameMeaning(now.states(), next.states()))
      return Optional.of("its states are not those in use");
    if (!haveSameMeaning(now.actions(), next.actions()))
      return Optional.of("its actions are not those in use");
    if (now.states() instanceof CellSpace map
        && next.states() instanceof CellSpace nextMap
        && movesCells(map.frame(), nextMap.frame()))
      return Optional.of("its map has another cell size, origin or height than the one in use");
    return Optional.empty();
  }

  /** A row and a column would then name another place. A file of format 1 has no frame. */
  private static boolean movesCells(@Nullable MapFrame now, @Nullable MapFrame next) {
    return now != null && next != null && !now.equals(next);
  }

  private static void requireSameMeaning(@Nullable Controller now, Controller next) {
    Optional<String> conflict = now == null ? Optional.empty() : conflict(now, next);
    if (conflict.isPresent()) throw new IllegalArgumentException(conflict.get());
  }

  private static boolean haveSameMeaning(Space one, Space other) {
    boolean named = one instanceof NamedSpace || other instanceof NamedSpace;
    if (named) return one.equals(other);
    if (!one.variables().equals(other.variables())) return false;
    for (int v = 0; v < one.dimension(); v++) {
      if (!one.valueNames(v).equals(other.valueNames(v))) return false;
    }
    return true;
  }
}
