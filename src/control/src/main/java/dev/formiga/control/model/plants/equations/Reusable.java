package dev.formiga.control.model.plants.equations;

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one scratch object between uses, so that a solver's passes make no garbage. Any thread may
 * take it. It is held weakly, since a plant may have a kernel for each of many steps.
 */
final class Reusable<T> {
  private final Supplier<T> maker;
  private final AtomicReference<@Nullable WeakReference<T>> kept = new AtomicReference<>();

  Reusable(Supplier<T> maker) {
    this.maker = maker;
  }

  /** The object that was last given back, or a new one if that is in use or has been collected. */
  T take() {
    WeakReference<T> last = kept.getAndSet(null);
    T scratch = last == null ? null : last.get();
    return scratch == null ? maker.get() : scratch;
  }

  /** Takes an object that its user no longer needs. */
  void giveBack(T scratch) {
    kept.set(new WeakReference<>(scratch));
  }
}
