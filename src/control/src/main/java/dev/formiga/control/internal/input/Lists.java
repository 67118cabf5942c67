package dev.formiga.control.internal.input;

import java.util.List;
import java.util.stream.Stream;

/** Builds the immutable lists that a scenario is made of. */
public final class Lists {
  private Lists() {}

  /** A copy of a list with one more item at its end. */
  public static <T> List<T> plus(List<? extends T> items, T last) {
    return Stream.<T>concat(items.stream(), Stream.of(last)).toList();
  }
}
