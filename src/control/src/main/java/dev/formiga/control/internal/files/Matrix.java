package dev.formiga.control.internal.files;

import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.InputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A rectangle of finite numbers, written in a scenario or saved as CSV or {@code .npy}. */
public final class Matrix {
  private final List<double[]> rows = new ArrayList<>();
  private final List<String> places = new ArrayList<>();
  private final List<String> rowLabels = new ArrayList<>();
  private List<String> columnLabels = List.of();
  private String headerPlace = "";

  private Matrix() {}

  /** The matrix of rows that are written in a scenario, each with its file and line. */
  public static <T> Matrix of(
      String place, List<T> rows, Function<T, String> placeOf, Function<T, double[]> numbersOf) {
    Matrix matrix = new Matrix();
    for (T row : rows) matrix.add(placeOf.apply(row), numbersOf.apply(row));
    return matrix.requireNumbers(place);
  }

  /** Reads a file. A CSV may have a title, a header and a label on each row. */
  public static Matrix read(Path file) {
    Matrix matrix = new Matrix();
    if (NpyFile.is(file)) {
      NpyFile array = NpyFile.read(file, 2);
      for (int i = 0; i < array.size(0); i++) matrix.add(file.toString(), array.row(i));
    } else {
      Sheet sheet = new Sheet(file, separator(file));
      sheet.scan(row -> matrix.addRow(sheet, row));
      matrix.checkHeader();
    }
    return matrix.requireNumbers(file.toString());
  }

  /**
   * Chooses the first separator that splits some row into numbers. Failing that, it takes one that
   * finds two numbers in a row, so that the message names the bad cell. A single column gets a
   * semicolon.
   */
  private static char separator(Path file) {
    char nearest = ';';
    for (char separator : new char[] {'\t', ';', ',', '|', ' '}) {
      for (SheetRow row : new Sheet(file, separator).head()) {
        List<String> cells = row.cells().subList(0, row.filled());
        if (cells.size() > 1
            && cells.stream().skip(cells.size() > 2 ? 1 : 0).allMatch(Cells::isNumber))
          return separator;
        if (nearest == ';'
            && separator != ' '
            && cells.stream().filter(Cells::isNumber).count() > 1) nearest = separator;
      }
    }
    return nearest;
  }

  private boolean addRow(Sheet sheet, SheetRow row) {
    List<String> cells = row.cells().subList(0, row.filled());
    if (cells.isEmpty() || cells.get(0).startsWith("#")) return true;
    if (rows.isEmpty()
        && (cells.get(0).isEmpty() || !Cells.isNumber(cells.get(cells.size() - 1)))) {
      columnLabels = cells;
      headerPlace = sheet.place(row.line());
      return true;
    }
    boolean labelled =
        rows.isEmpty()
            ? !Cells.isNumber(cells.get(0))
                || (!columnLabels.isEmpty() && columnLabels.get(0).isEmpty())
            : !rowLabels.isEmpty();
    if (labelled) rowLabels.add(cells.get(0));
    add(
        sheet.place(row.line()),
        cells.stream()
            .skip(labelled ? 1 : 0)
            .mapToDouble(cell -> sheet.number(row, cell))
            .toArray());
    return true;
  }

  /** A row of numbers that ends in a note or a gap must not be passed over as the header. */
  private void checkHeader() {
    List<String> numbers = columnLabels.stream().filter(Cells::isNumber).toList();
    if (numbers.isEmpty() || columnLabels.get(0).isEmpty()) return;
    String last = columnLabels.get(columnLabels.size() - 1);
    boolean likeData =
        Cells.isNumber(columnLabels.get(0))
            || Cells.isMissing(last)
            || !numbers.stream().allMatch(cell -> cell.matches("[-+]?\\d+"));
    if (!rows.isEmpty() && (!likeData || numbers.size() < columns() - 1)) return;
    throw new InputException(
        headerPlace,
        "this row is ambiguous: it has numbers, and ends in the text " + Names.quote(last),
        "Keep only numbers after a row's label, which comes first; in a header, name the columns with words");
  }

  private void add(String place, double[] row) {
    if (!rows.isEmpty() && row.length != columns()) {
      throw new InputException(
          place,
          "this row has " + row.length + " numbers and the first has " + columns(),
          "Give every row the same length");
    }
    rows.add(row);
    places.add(place);
    Memory.require(place, 8.0 * rows.size() * row.length, "this matrix");
  }

  private Matrix requireNumbers(String place) {
    if (rows.isEmpty() || columns() == 0)
      throw new InputException(place, "the matrix has no numbers", "Write its rows");
    return this;
  }

  /** The number of rows. */
  public int rows() {
    return rows.size();
  }

  /** The number of columns. */
  public int columns() {
    return rows.get(0).length;
  }

  /** The rows themselves, not copies. */
  public double[][] values() {
    return rows.toArray(new double[0][]);
  }

  /** The file and line of a row. */
  public String place(int row) {
    return places.get(row);
  }

  /** The rows' labels, or none. */
  public List<String> rowLabels() {
    return rowLabels;
  }

  /** The header's cells above the numbers, or none. */
  public List<String> columnLabels() {
    int extra = columnLabels.size() - columns();
    return extra < 0 ? List.of() : columnLabels.subList(extra, columnLabels.size());
  }
}
