package dev.formiga.control.yaml;

import dev.formiga.control.internal.files.Table;
import dev.formiga.control.internal.files.ValueCells;
import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Distribution;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.Space;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Reads a distribution's {@code file}: a table with a column for each variable, and a weight. */
final class SampleReader {
  private static final String WEIGHT = "weight";

  private final Space space;
  private final Distribution.Builder builder;

  /** Each row's coordinates, then its weight. */
  private final List<double[]> rows = new ArrayList<>();

  private SampleReader(Distribution.Builder builder) {
    this.builder = builder;
    space = builder.space();
  }

  /** Gives the rows to the builder. A controller's model has them in place of the file's name. */
  static void read(Node node, Distribution.Builder builder) {
    SampleReader reader = new SampleReader(builder);
    int dimension = builder.space().dimension();
    if (node.isStored() && node.isList()) {
      for (Node row : node.items()) reader.rows.add(row.numbers(dimension + 1));
    } else {
      reader.readTable(node.toFile());
      if (reader.rows.stream().noneMatch(row -> row[dimension] > 0))
        throw node.error(node.text() + " has no row with a weight above 0", "Add one");
    }
    node.setContents(reader.rows);
    builder.sample(
        reader.rows.stream().map(row -> Arrays.copyOf(row, dimension)).toList(),
        reader.rows.stream().mapToDouble(row -> row[dimension]).toArray());
  }

  private void readTable(Path file) {
    List<String> variables = space.variables();
    boolean weightIsVariable = variables.stream().anyMatch(WEIGHT::equalsIgnoreCase);
    List<String> optional = weightIsVariable ? List.of() : List.of(WEIGHT);
    Table table;
    boolean inMetres = false;
    try {
      table = Table.open(file, variables, optional);
    } catch (InputException lacksColumns) {
      table = openInMetres(file, optional, lacksColumns);
      inMetres = true;
    }
    boolean weighted = !weightIsVariable && table.has(variables.size());
    boolean positions = inMetres;
    table.forEach(row -> rows.add(read(row, positions, weighted)));
  }

  /** A map's table may have {@code x} and {@code y} in place of {@code row} and {@code col}. */
  private Table openInMetres(Path file, List<String> optional, InputException otherwise) {
    if (!(space instanceof CellSpace)) throw otherwise;
    List<String> columns = new ArrayList<>(space.variables());
    columns.set(0, "x");
    columns.set(1, "y");
    try {
      return Table.open(file, columns, optional);
    } catch (InputException lacksColumns) {
      throw otherwise;
    }
  }

  private double[] read(Table.TableRow row, boolean inMetres, boolean weighted) {
    int dimension = space.dimension();
    double[] point =
        IntStream.range(0, dimension).mapToDouble(v -> ValueCells.read(row, v, space, v)).toArray();
    if (inMetres && space instanceof CellSpace cells) {
      int index = cells.setPosition(point, point[0], point[1]) ? cells.locate(point) : -1;
      if (index < 0) throw row.error("this position is not on a free cell", "Correct the row");
      System.arraycopy(cells.point(index), 0, point, 0, 2);
    }
    Optional<String> problem = builder.problemWith(point);
    if (problem.isPresent())
      throw row.error(problem.get(), "Correct the row, or let the plant hold that value");
    double[] entry = Arrays.copyOf(point, dimension + 1);
    entry[dimension] = weighted ? row.number(dimension) : 1;
    if (entry[dimension] < 0) throw row.error("this weight is negative", "Give 0 or more");
    return entry;
  }
}
