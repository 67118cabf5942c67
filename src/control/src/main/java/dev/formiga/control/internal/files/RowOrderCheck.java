package dev.formiga.control.internal.files;

import dev.formiga.control.internal.files.TimeColumn.CellFormat;
import dev.formiga.control.internal.files.TimeColumn.Scale;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a table's rows are consecutive steps by its own time columns. One column that agrees,
 * in one way of reading it, is enough: a file may have local time, which jumps when the clocks
 * change, beside UTC.
 */
final class RowOrderCheck {
  /** A logger that sleeps for a period between rows runs slow by up to this share. */
  private static final double DRIFT = 0.005;

  /** Times are too coarse to tell steps apart if their resolution is this many steps or more. */
  private static final double COARSE = 1.05;

  private final Header header;
  private final TimeKeys keys;
  private final List<SheetRow> sample;
  private final double period;
  private final long used;

  /** Some check in each of these groups must hold. */
  private final List<List<Check>> groups = new ArrayList<>();

  private long step;
  private @Nullable InputException refusal;

  /**
   * Starts before the first row. With no period, any even spacing will do.
   *
   * @param sample the first rows
   * @param used how many rows are read; the others only must not come before them in time
   */
  RowOrderCheck(
      Header header, List<SheetRow> sample, List<TimeColumn> columns, TimeKeys keys, long used) {
    this.header = header;
    this.sample = sample;
    this.keys = keys;
    this.used = used;
    period = keys.period();
    List<Check> fine = new ArrayList<>();
    List<Check> coarse = new ArrayList<>();
    List<Check> counts = new ArrayList<>();
    List<Check> unreadable = new ArrayList<>();
    for (TimeColumn column : columns) {
      List<Check> checks = column.scales().stream().map(scale -> new Check(column, scale)).toList();
      switch (column.kind()) {
        case STEPS -> counts.addAll(checks);
        case UNREADABLE -> unreadable.addAll(checks);
        case TIMES, PLAIN_NUMBERS -> (checks.get(0).isCoarse() ? coarse : fine).addAll(checks);
      }
    }
    // A time of day would hide a hole of whole days that a full stamp shows.
    if (fine.stream().anyMatch(check -> check.scale.cycle() == 0))
      fine.removeIf(check -> check.scale.cycle() > 0);
    groups.addAll(fine.isEmpty() ? List.of(coarse, counts) : List.of(fine));
    groups.removeIf(List::isEmpty);
    if (groups.isEmpty() && !unreadable.isEmpty()) groups.add(unreadable);
  }

  /** Why the rows so far are not consecutive steps, if they are not. */
  Optional<InputException> problem() {
    return Optional.ofNullable(refusal);
  }

  /** Takes the next row, and notes a problem if that leaves no way for the times to agree. */
  void accept(SheetRow row) {
    if (refusal != null) return;
    for (List<Check> group : groups) {
      boolean holds = false;
      for (Check check : group) {
        if (check.problem == null) check.accept(row);
        holds |= check.problem == null;
      }
      if (holds) continue;
      // The interpretation that held for longest is the likeliest to be the one that was meant.
      refusal =
          group.stream()
              .max(Comparator.comparingLong(check -> check.lastStep))
              .orElseThrow()
              .problem;
      return;
    }
    step++;
  }

  /** The comparison of the rows with one way of reading one time column. */
  private final class Check {
    private final TimeColumn column;
    private final Scale scale;

    /** The median seconds between the first rows. */
    private final double medianGap;

    /** The seconds that should lie between rows, and how far a row may be from its step. */
    private final double spacing;

    private final double tolerance;
    private @Nullable SheetRow last;
    private double lastTime;
    private long lastStep;

    /** The seconds by which the last row came after the time of its step. */
    private double lateness;

    private @Nullable InputException problem;

    Check(TimeColumn column, Scale scale) {
      this.column = column;
      this.scale = scale;
      medianGap = medianGap();
      spacing =
          period > 0
              ? period
              : column.kind() == CellFormat.STEPS
                  ? 1
                  : medianGap > 0 ? medianGap : scale.resolution() / 2;
      tolerance = isCoarse() ? scale.resolution() : spacing / 2;
    }

    boolean isCoarse() {
      return scale.resolution() >= COARSE * spacing && scale.resolution() > 0;
    }

    /** The lower median, so that a hole among three rows is not taken for the usual gap. */
    private double medianGap() {
      double[] times = sample.stream().mapToDouble(scale::seconds).toArray();
      List<Double> gaps = new ArrayList<>();
      for (int i = 1; i < times.length; i++) gaps.add(Math.abs(scale.gap(times[i - 1], times[i])));
      gaps.removeIf(gap -> gap.isNaN());
      gaps.sort(null);
      return gaps.isEmpty() ? 0 : gaps.get((gaps.size() - 1) / 2);
    }

    void accept(SheetRow row) {
      if (column.isMissing(row)) return;
      double time = scale.seconds(row);
      SheetRow before = last;
      if (!Double.isFinite(time)) {
        if (step < used)
          refuse(row, "has " + Names.quote(column.text(row)) + ", which cannot be read as a time");
        return;
      }
      double gap = scale.gap(lastTime, time);
      if (step >= used) {
        // A clock's time comes round again, so only the next row shows the file's order.
        boolean comparable = scale.cycle() == 0 || step == used;
        if (before != null && comparable && gap < 0) refuse(row, "goes back " + span(before, row));
        return;
      }
      if (before != null) compare(before, row, gap);
      if (problem != null) return;
      last = row;
      lastTime = time;
      lastStep = step;
    }

    private void compare(SheetRow before, SheetRow row, double gap) {
      double excess = gap - spacing * (double) (step - lastStep);
      if (period > 0) lateness += excess;
      boolean drifted = Math.abs(lateness) >= tolerance + DRIFT * spacing * (double) step;
      if (gap >= 0 && Math.abs(excess) < tolerance && !drifted) return;
      if (gap < 0) {
        refuse(row, "goes back " + span(before, row));
      } else if (medianGap > 0
          && Math.abs(medianGap - spacing) > DRIFT * spacing
          && Math.abs(gap - medianGap) < medianGap / 2) {
        refuse(row, "has a row every " + otherSpacing());
      } else if (excess >= tolerance) {
        long missing = Math.max(1, Math.round(excess / spacing));
        refuse(
            row,
            "jumps " + span(before, row) + ", which leaves out " + Numbers.count(missing, "step"));
      } else if (gap == 0) {
        refuse(row, "has " + Names.quote(column.text(row)) + " twice");
      } else {
        refuse(
            row,
            "is unevenly spaced: the row at "
                + Names.quote(column.text(row))
                + " is half a step or more from where the rows before it put it");
      }
    }

    private String otherSpacing() {
      return column.kind() == CellFormat.STEPS
          ? Numbers.show(medianGap / spacing, 4) + " steps"
          : Numbers.show(medianGap, 6)
              + " s, and the scenario's period is "
              + Numbers.show(period)
              + " s";
    }

    private String span(SheetRow before, SheetRow row) {
      return "from " + Names.quote(column.text(before)) + " to " + Names.quote(column.text(row));
    }

    private void refuse(SheetRow row, String cause) {
      problem =
          header
              .sheet()
              .error(
                  row,
                  "rows are read as consecutive steps, but the time in column "
                      + column.name(header)
                      + " "
                      + cause,
                  keys.add(column.key(header))
                      + " to read them by time"
                      + furtherKeys()
                      + ". If the rows really are consecutive steps, delete that column");
    }

    private String furtherKeys() {
      if (column.kind() == CellFormat.UNREADABLE) return ", with a format such as dd.MM.yyyy HH:mm";
      if (column.kind() == CellFormat.STEPS) return "";
      if (period == 0) return ", with a period for the scenario or with unit: step";
      return column.kind() == CellFormat.PLAIN_NUMBERS ? ", with a unit if that is not s" : "";
    }
  }
}
