package dev.formiga.runtime;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The controllers that a frame may name. The broadcaster decides which one a fleet runs, so the one
 * that it last named is kept until it names another, whatever is staged in the meantime.
 */
final class HeldControllers {
  /**
   * Nanoseconds for which a replaced controller is kept. A broadcaster may still switch to it, if
   * the newer one came while the broadcaster was polling the agents.
   */
  private static final long KEEP_REPLACED = 120_000_000_000L;

  private static final int MAX_REPLACED = 2;

  /** A controller, with the prefix of the digest by which frames name it. */
  static final class Held {
    final Controller controller;
    final long prefix;

    Held(Controller controller, long prefix) {
      this.controller = controller;
      this.prefix = prefix;
    }
  }

  private final List<Held> replaced = new ArrayList<>();
  private long lastReplacement;

  /** The one that frames last named, or else the first one that was staged. */
  private @Nullable Held current;

  private boolean currentWasNamed;
  private @Nullable Held newest;
  private @Nullable Held switchOnSilence;

  /** The entry that a frame names, or null if it is not held. */
  @Nullable Held find(long prefix) {
    if (current != null && current.prefix == prefix) return current;
    if (newest != null && newest.prefix == prefix) return newest;
    for (int i = 0; i < replaced.size(); i++) {
      if (replaced.get(i).prefix == prefix) return replaced.get(i);
    }
    return null;
  }

  /** The controller that frames last named, or null if they have named none. */
  @Nullable Controller followed() {
    return currentWasNamed && current != null ? current.controller : null;
  }

  /** Holds a controller as the newest. */
  void stage(Controller controller, long prefix, long now) {
    Held held = find(prefix);
    Held entry = held == null ? new Held(controller, prefix) : held;
    Held former = newest;
    newest = entry;
    replaced.remove(entry);
    if (former != null) keepForAWhile(former, now);
    if (current == null) current = entry;
    Controller followed = followed();
    switchOnSilence =
        followed == null || haveSameSafeBehaviour(followed, controller) ? entry : null;
  }

  /** Holds an entry for a while, without making it the newest. */
  void keepForAWhile(Held entry, long now) {
    if (find(entry.prefix) != null) return;
    if (replaced.size() == MAX_REPLACED) replaced.remove(0);
    replaced.add(entry);
    lastReplacement = now;
  }

  /** Records that a fresh frame named an entry. It allocates nothing. */
  void follow(Held entry, long now) {
    boolean unchanged = entry == current && currentWasNamed && switchOnSilence == null;
    if (unchanged && replaced.isEmpty()) return;
    boolean reachedNewest = entry.equals(newest) && !entry.equals(current);
    if (reachedNewest || now - lastReplacement >= KEEP_REPLACED) replaced.clear();
    current = entry;
    currentWasNamed = true;
    switchOnSilence = null; // The broadcaster is there, so the switch is left to it.
  }

  /** Whether agents will switch to the newest controller if frames stop coming. */
  boolean awaitsSilence() {
    return switchOnSilence != null;
  }

  /** The entry to switch to now that no frames are heard, once, or null to stay. */
  @Nullable Held takeOnSilence() {
    Held entry = switchOnSilence;
    switchOnSilence = null;
    return entry;
  }

  /** Whether agents that hear no frames do the very same under both controllers. */
  private static boolean haveSameSafeBehaviour(Controller one, Controller other) {
    return one.actions().equals(other.actions())
        && one.safeAction().equals(other.safeAction())
        && one.schedule().period() == other.schedule().period();
  }
}
