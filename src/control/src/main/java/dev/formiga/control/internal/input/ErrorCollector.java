package dev.formiga.control.internal.input;

import dev.formiga.control.io.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Gathers the problems of independent parts of an input, so that one run reports them all. */
public final class ErrorCollector {
  private static final int MAX_SHOWN = 20;

  private final List<InputException> found = new ArrayList<>();

  /** Notes a problem. Once there are many, it throws them without waiting for the rest. */
  public void add(InputException problem) {
    found.add(problem);
    if (found.size() >= MAX_SHOWN) throwIfAny();
  }

  /** Runs a check, and notes its problem if it has one. */
  public void check(Runnable check) {
    try {
      check.run();
    } catch (InputException problem) {
      add(problem);
    }
  }

  /** Reads a part. If it has a problem, notes that and returns the stand-in. */
  public <T> T read(Supplier<T> reader, T standIn) {
    try {
      return reader.get();
    } catch (InputException problem) {
      add(problem);
      return standIn;
    }
  }

  /** Reads a part without which nothing else can be read. Its problem is thrown with the others. */
  public <T> T require(Supplier<T> reader) {
    try {
      return reader.get();
    } catch (InputException problem) {
      found.add(problem);
      throw new InputException(found);
    }
  }

  /** Throws what has been noted, as one exception. */
  public void throwIfAny() {
    if (!found.isEmpty()) throw new InputException(found);
  }
}
