package dev.formiga.control.internal.series;

import dev.formiga.control.internal.files.Table.TableRow;
import dev.formiga.control.internal.files.TimeKeys;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a scenario says about a column that gives a series.
 *
 * @param column its header, or its position from 1
 * @param from the file's time that stands for step 0, if that is not the scenario's start
 * @param empty the number that an empty cell stands for, if any does
 */
public record ColumnKeys(
    Path file,
    String column,
    TimeKeys time,
    @Nullable String from,
    Between between,
    double scale,
    double offset,
    @Nullable Double empty) {
  /** Whether a row's cell is empty, and stands for no number. */
  boolean lacksValue(TableRow row) {
    return empty == null && row.isMissing(0);
  }

  /** Whether a row's cell is a number, or stands for one. */
  boolean hasValue(TableRow row) {
    return row.isMissing(0) ? empty != null : row.isNumberOrSwitch(0);
  }

  /** A row's offset + scale·cell. */
  double value(TableRow row) {
    return offset + scale * (empty != null && row.isMissing(0) ? empty : row.numberOrSwitch(0));
  }
}
