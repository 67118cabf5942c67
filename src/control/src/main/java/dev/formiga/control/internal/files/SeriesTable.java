package dev.formiga.control.internal.files;

import dev.formiga.control.internal.files.Table.TableRow;
import dev.formiga.control.internal.files.TimeColumn.Anchor;
import dev.formiga.control.internal.files.TimeColumn.CellFormat;
import dev.formiga.control.io.InputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A {@link Table} whose rows follow each other in time. Its columns may be given by position, and a
 * row of units under its header is skipped. It is read either by row or by its time column, which
 * is the one that the scenario names or else one that is found.
 */
public final class SeriesTable {
  private static final Pattern POSITION = Pattern.compile("\\d{1,3}");

  /** A cell such as "12 kW" is a mistyped value, and not a unit. */
  private static final Pattern QUANTITY = Pattern.compile("[-+]?[\\d.,]++\\h*+[\\p{L}°].*");

  private final Header header;
  private final TimeKeys keys;
  private final Set<Integer> wanted;
  private final Table table;

  /** The line of the header, or that of the units if a row of them follows it. */
  private final long lastHeadingLine;

  private final List<SheetRow> sample;
  private final List<TimeColumn> timeColumns;

  /** What a row of empty cells means in a table that is read by row. */
  public enum EmptyRows {
    /** An empty row is always a step, and so is a blank line in a table of one column. */
    STEPS,
    /** An empty row is a step if a later row holds anything, and the table has no time column. */
    INNER_STEPS,
    /** As {@link #INNER_STEPS}, but only if the file has no other columns than the wanted ones. */
    STEPS_IF_ALL_WANTED
  }

  /**
   * Finds the columns, each by its header or by its position from 1.
   *
   * @param optional headers that the file may lack. They are numbered after the other columns
   */
  public SeriesTable(Path file, List<String> columns, List<String> optional, TimeKeys keys) {
    this.keys = keys;
    List<String> names =
        Stream.concat(columns.stream(), keys.columns().stream())
            .filter(column -> !POSITION.matcher(column).matches())
            .toList();
    header = names.isEmpty() ? Header.aboveData(file) : Header.naming(file, names);
    table = new Table(header, columns.stream().mapToInt(this::position), optional);
    wanted = table.positions();
    List<SheetRow> rows = header.sheet().rowsBelow(header.line());
    boolean hasUnits = header.line() > 0 && startsWithUnits(rows);
    lastHeadingLine = hasUnits ? rows.get(0).line() : header.line();
    sample = hasUnits ? rows.subList(1, rows.size()) : rows;
    timeColumns =
        keys.namesTime()
            ? List.of(
                TimeColumns.named(
                    header, sample, keys.columns().stream().map(this::position).toList(), keys))
            : TimeColumns.find(header, sample, wanted, keys.step());
  }

  private int position(String column) {
    if (!POSITION.matcher(column).matches()) return header.require(column);
    int position = Integer.parseInt(column) - 1;
    if (position >= 0 && position < header.names().size()) return position;
    throw header.error(
        "there is no column " + column + "; the file has " + header.names().size(),
        "Give a header, or a position from 1");
  }

  /** Whether the first row has only words, one of them in a column of numbers or of times. */
  private boolean startsWithUnits(List<SheetRow> rows) {
    if (rows.size() < 2 || rows.get(0).hasData()) return false;
    SheetRow first = rows.get(0);
    if (wanted.stream().anyMatch(at -> QUANTITY.matcher(first.cell(at)).matches())) return false;
    return IntStream.range(0, first.width())
        .filter(at -> !Cells.isMissing(first.cell(at)))
        .anyMatch(
            at ->
                rows.stream()
                    .skip(1)
                    .map(row -> row.cell(at))
                    .filter(cell -> !Cells.isMissing(cell))
                    .limit(1)
                    .anyMatch(Cells::isData));
  }

  /** Whether the file has a column. Only an optional one can be absent. */
  public boolean has(int column) {
    return table.has(column);
  }

  /** Whether a time column gives dates. */
  public boolean isDated() {
    return timeColumns.stream().anyMatch(column -> column.anchor() != Anchor.NONE);
  }

  /** Whether {@link #forEachTime} knows which column to read, and in which unit. */
  public boolean isTimeKnown() {
    if (keys.namesTime()) return true;
    if (timeColumns.size() != 1) return false;
    CellFormat kind = timeColumns.get(0).kind();
    return kind == CellFormat.STEPS || (kind == CellFormat.TIMES && keys.period() > 0);
  }

  /** The refusal of a table that has dates, and whose time column the scenario must name. */
  public InputException unnamedTime() {
    TimeColumn dated =
        timeColumns.stream()
            .filter(column -> column.anchor() != Anchor.NONE)
            .findFirst()
            .orElseThrow();
    return header.error(
        "the rows have dates, and " + keys.owner() + " does not say which column to read them by",
        keys.add(dated.key(header)) + ", or name another column there");
  }

  /**
   * Why the rows cannot be taken for consecutive steps, if a time column says that they are not.
   * The refusal gives the key that reads the table by time.
   *
   * @param used how many of the first rows would be read
   */
  public Optional<InputException> disorder(long used) {
    RowOrderCheck check = new RowOrderCheck(header, sample, timeColumns, keys, used);
    if (!timeColumns.isEmpty())
      forEachStep(EmptyRows.STEPS_IF_ALL_WANTED, row -> check.accept(row.cells));
    return check.problem();
  }

  /** A spreadsheet's row of totals is no step, unless its first cell is one of the values. */
  private boolean isTotal(TableRow row) {
    return !wanted.contains(0) && row.isTotal();
  }

  /**
   * Visits the rows as consecutive steps. A blank line in a single column could be a missing value
   * or just spacing, and is refused unless empty rows are always steps.
   */
  public void forEachStep(EmptyRows empty, Consumer<TableRow> visitor) {
    boolean single = header.names().size() == 1;
    boolean keepsEmpty =
        timeColumns.isEmpty()
            && (empty != EmptyRows.STEPS_IF_ALL_WANTED || header.filled() == wanted.size());
    List<TableRow> emptyRows = new ArrayList<>();
    long[] lineBefore = {0};
    Consumer<TableRow> byRow =
        row -> {
          if (isTotal(row)) return;
          // A blank line in a single column is only seen in the numbers of the lines around it.
          if (single && lineBefore[0] > 0 && row.line() > lineBefore[0] + 1)
            throw ambiguousBlank(lineBefore[0] + 1);
          lineBefore[0] = row.line();
          if (single || !row.isEmpty()) {
            emptyRows.forEach(visitor);
            emptyRows.clear();
            visitor.accept(row);
          } else if (keepsEmpty && row.cells.width() > 1) {
            if (empty == EmptyRows.STEPS) visitor.accept(row);
            else emptyRows.add(row);
          }
        };
    if (single && empty == EmptyRows.STEPS) table.forEachBelow(lastHeadingLine, false, visitor);
    else table.forEachBelow(lastHeadingLine, true, byRow);
  }

  private InputException ambiguousBlank(long line) {
    return new InputException(
        header.sheet().place(line),
        "this empty row is ambiguous: it could be a missing value or just spacing",
        "Write NA for a missing value, or delete the row");
  }

  /**
   * Offers each row to a visitor, in the file's order, and gives the times of those that it keeps.
   * A row with no time and none of the wanted cells is not offered. {@link #isTimeKnown} must hold.
   */
  public RowTimes forEachTime(Predicate<TableRow> keeps) {
    TimeColumn column = timeColumns.get(0);
    RowTimesReader times = new RowTimesReader(header, column, keys);
    table.forEachBelow(
        lastHeadingLine,
        true,
        row -> {
          if (isTotal(row) || (column.isMissing(row.cells) && holdsNothing(row))) return;
          if (keeps.test(row)) times.accept(row.cells);
        });
    return times.finish();
  }

  private boolean holdsNothing(TableRow row) {
    return wanted.stream().allMatch(at -> Cells.isMissing(row.cells.cell(at)));
  }
}
