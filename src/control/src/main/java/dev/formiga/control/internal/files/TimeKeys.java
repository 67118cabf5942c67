package dev.formiga.control.internal.files;

import dev.formiga.control.io.Location;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a scenario says about the times in a table.
 *
 * @param location where the keys stand, or would be added
 * @param owner the dotted key that holds them, for messages
 * @param columns the headers or positions of the time's parts, or none if the scenario names none
 * @param unit the seconds in a plain number's unit, {@link #STEPS}, or 0 if it is not given
 * @param zone the zone of stamps with no offset, if it is given
 * @param format how the stamps are written, if it is given
 * @param start the scenario's start, whose zone is the default
 * @param period the seconds in a step, or 0 if the scenario does not say
 */
public record TimeKeys(
    Location location,
    String owner,
    List<String> columns,
    double unit,
    @Nullable ZoneId zone,
    @Nullable DateTimeFormatter format,
    @Nullable ZonedDateTime start,
    double period) {
  /** The unit of a column that counts steps. */
  public static final double STEPS = -1;

  /** Whether the scenario names the time column. */
  public boolean namesTime() {
    return !columns.isEmpty();
  }

  /** The seconds in a step. With no period only counts of steps can be read, and a step is 1. */
  double step() {
    return period > 0 ? period : 1;
  }

  /** The zone in which stamps with no offset are read, or null to take them as they stand. */
  @Nullable ZoneId zoneOfStamps() {
    return zone != null || start == null ? zone : start.getZone();
  }

  /** The advice to add a key, such as "zone: UTC". */
  String add(String key) {
    return "Add " + key + " to " + owner;
  }
}
