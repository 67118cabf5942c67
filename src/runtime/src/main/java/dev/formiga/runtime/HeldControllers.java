package dev.formiga.runtime;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The controllers that a frame may name. The broadcaster decides which one a fleet runs, so the one
 * that it last named is kept until it names another, whatever is staged in the meantime.
 */
final class HeldControllers {
  /** A broadcaster may yet switch to a controller that a newer one replaced during a roll call. */
  private static final long KEEP_REPLACED = 120_000_000_000L;

  private static final int MAX_REPLACED = 2;

  /** A controller, with the prefix of the digest by which frames name it. */
  static final class Entry {
    final Controller controller;
    final long prefix;

    Entry(Controller controller, long prefix) {
      this.controller = controller;
      this.prefix = prefix;
    }
  }

  private final List<Entry> replaced = new ArrayList<>();
  private long lastReplacement;
  private @Nullable Entry base; // the one that frames last named, or else the first one staged
  private boolean baseWasNamed;
  private @Nullable Entry newest;
  private @Nullable Entry onSilence;

  /** The entry that a frame names, or null if it is not held. */
  @Nullable Entry find(long prefix) {
    if (base != null && base.prefix == prefix) return base;
    if (newest != null && newest.prefix == prefix) return newest;
    for (int i = 0; i < replaced.size(); i++) {
      if (replaced.get(i).prefix == prefix) return replaced.get(i);
    }
    return null;
  }

  /** The controller that frames last named, or null if they have named none. */
  @Nullable Controller followed() {
    return baseWasNamed && base != null ? base.controller : null;
  }

  /** Holds a controller as the newest. */
  void stage(Controller controller, long prefix, long now) {
    Entry held = find(prefix);
    Entry entry = held == null ? new Entry(controller, prefix) : held;
    Entry former = newest;
    newest = entry;
    replaced.remove(entry);
    if (former != null) keepForAWhile(former, now);
    if (base == null) base = entry;
    Controller followed = followed();
    onSilence = followed == null || restsAlike(followed, controller) ? entry : null;
  }

  /** Holds an entry for a while, without making it the newest. */
  void keepForAWhile(Entry entry, long now) {
    if (find(entry.prefix) != null) return;
    if (replaced.size() == MAX_REPLACED) replaced.remove(0);
    replaced.add(entry);
    lastReplacement = now;
  }

  /** Records that a fresh frame named an entry. It allocates nothing. */
  void follow(Entry entry, long now) {
    boolean reachedNewest = entry.equals(newest) && !entry.equals(base);
    if (reachedNewest || now - lastReplacement >= KEEP_REPLACED) replaced.clear();
    base = entry;
    baseWasNamed = true;
    onSilence = null; // The broadcaster is there, so the switch is left to it.
  }

  /** Whether a silence would bring a switch. */
  boolean awaitsSilence() {
    return onSilence != null;
  }

  /** The entry to switch to now that no frames are heard, once, or null to stay. */
  @Nullable Entry takeOnSilence() {
    Entry entry = onSilence;
    onSilence = null;
    return entry;
  }

  /** Whether agents that hear no frames do the very same under both controllers. */
  private static boolean restsAlike(Controller one, Controller other) {
    return one.actions().equals(other.actions())
        && one.safeAction().equals(other.safeAction())
        && one.schedule().period() == other.schedule().period();
  }
}
