package dev.formiga.control.internal.input;

import dev.formiga.control.io.InputException;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.space.Axis;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The sizes past which input is refused. docs/limits.md lists them. */
public final class Limits {
  /** States of a finite plant. */
  public static final int STATES = 1 << 24;

  /** States times actions. */
  public static final int PAIRS = 1 << 28;

  /** Stored transition probabilities. */
  public static final int TRANSITIONS = 1 << 30;

  /** Steps of a finite horizon. */
  public static final int HORIZON = 1_000_000;

  /** Steps of a log that is read by time. */
  public static final int LOG_STEPS = 100_000_000;

  /** Agents in a swarm. */
  public static final int AGENTS = 2_000_000_000;

  /** State variables, or action variables. */
  public static final int VARIABLES = 1000;

  /** Combinations of the values of a plant's random variables. */
  public static final int OUTCOMES = 1 << 12;

  /** Cells of a map, or pixels of an image. */
  public static final int CELLS = 1 << 27;

  /** Bytes of a YAML or BoolNet file. */
  public static final int TEXT_BYTES = 8 << 20;

  /** Values in a YAML file, with its aliases expanded. */
  public static final int YAML_VALUES = 500_000;

  /** Levels of nesting in a YAML file. */
  public static final int YAML_NESTING = 50;

  /** Bytes of a CSV, NumPy, map or image file. */
  public static final long DATA_BYTES = 2_000_000_000L;

  private Limits() {}

  /** Refuses a count of {@code what} that is over its limit. */
  public static void require(String place, double count, long limit, String what, String fix) {
    if (count <= limit) return;
    throw new InputException(
        place,
        String.format(Locale.ROOT, "%,.0f %s are past the limit of %,d", count, what, limit),
        fix);
  }

  /** Refuses a finite plant with too many states, actions, or pairs of the two. */
  public static void requirePlant(String place, double states, double actions, String fix) {
    require(place, states, STATES, "states", fix);
    require(place, actions, Controller.MAX_ACTIONS, "actions", fix);
    require(place, states * actions, PAIRS, "pairs of a state and an action", fix);
  }

  /** Refuses a path that is not a plain file of at most {@code bytes}. */
  public static void requireFile(Path file, long bytes) {
    if (!Files.isRegularFile(file)) {
      throw new InputException(
          file.toString(),
          Files.exists(file) ? "this is not a plain file" : "no such file",
          "Check the path");
    }
    try {
      require(
          file.toString(),
          (double) Files.size(file),
          bytes,
          "bytes",
          "Check that it is the right file, or make it smaller");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The number of points on a grid, as a double because it may be too large for any integer. */
  public static double gridSize(List<Axis> axes) {
    return axes.stream().mapToDouble(Axis::size).reduce(1, (a, b) -> a * b);
  }
}
