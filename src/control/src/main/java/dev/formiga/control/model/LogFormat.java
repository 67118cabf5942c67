package dev.formiga.control.model;

import dev.formiga.control.internal.files.TimeKeys;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.io.Location;
import dev.formiga.runtime.Schedule;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How to read a file of readings, which is a scenario's {@code log}. It is immutable. */
public final class LogFormat {
  private final Location location;
  private final Map<String, String> headers = new LinkedHashMap<>();
  private List<String> time = List.of();
  private double unit;
  private @Nullable ZoneId zone;
  private @Nullable ZoneId zoneOfStart;
  private @Nullable DateTimeFormatter format;

  /** A log whose columns carry the scenario's own names. */
  public LogFormat() {
    this(Location.inCode("log"));
  }

  /** A log with the scenario's own names, whose errors point into a scenario's file. */
  public LogFormat(Location location) {
    this.location = location;
  }

  /** The log that a scenario's file describes with these keys. */
  public static LogFormat of(TimeKeys keys) {
    LogFormat log = new LogFormat(keys.location());
    log.time = keys.columns();
    log.unit = keys.unit();
    log.zone = keys.zone();
    log.format = keys.format();
    ZonedDateTime start = keys.start();
    log.zoneOfStart = start == null ? null : start.getZone();
    return log;
  }

  private LogFormat copy() {
    LogFormat copy = new LogFormat(location);
    copy.headers.putAll(headers);
    copy.time = time;
    copy.unit = unit;
    copy.zone = zone;
    copy.zoneOfStart = zoneOfStart;
    copy.format = format;
    return copy;
  }

  /** Reads the rows by the time in a column, or in several that hold its parts. */
  public LogFormat withTime(String... columns) {
    LogFormat copy = copy();
    copy.time = List.of(columns);
    return copy;
  }

  /** Sets the unit of times that are plain numbers. */
  public LogFormat withUnit(Duration length) {
    LogFormat copy = copy();
    copy.unit = Checks.positive(location.near("unit"), (double) length.toNanos() / 1e9);
    return copy;
  }

  /** Takes the times for a count of steps. */
  public LogFormat countingSteps() {
    LogFormat copy = copy();
    copy.unit = TimeKeys.STEPS;
    return copy;
  }

  /** Sets the zone of stamps that have no offset. */
  public LogFormat withZone(ZoneId zone) {
    LogFormat copy = copy();
    copy.zone = zone;
    return copy;
  }

  /** Sets how the stamps are written. */
  public LogFormat withFormat(DateTimeFormatter format) {
    LogFormat copy = copy();
    copy.format = format;
    return copy;
  }

  /** Reads a sensor, an action variable or a signal under another header, or at a position. */
  public LogFormat withColumn(String name, String header) {
    LogFormat copy = copy();
    copy.headers.put(name, header);
    return copy;
  }

  /** Whether a name has a header of its own. */
  public boolean renames(String name) {
    return headers.containsKey(name);
  }

  /** The header or the position of a name's column. */
  public String header(String name) {
    return headers.getOrDefault(name, name);
  }

  /** Refuses a column for any name but these. */
  public void requireNames(Collection<String> names) {
    Checks.keys(location.near("columns"), headers.keySet(), names);
  }

  /** What it says about the times, for the table reader. */
  public TimeKeys timeKeys(Schedule schedule) {
    OffsetDateTime start = schedule.start();
    ZonedDateTime zoned =
        start == null
            ? null
            : start.atZoneSameInstant(zoneOfStart == null ? start.getOffset() : zoneOfStart);
    return new TimeKeys(location, "log", time, unit, zone, format, zoned, schedule.period());
  }
}
