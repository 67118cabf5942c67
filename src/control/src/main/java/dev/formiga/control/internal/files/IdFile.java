package dev.formiga.control.internal.files;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Names;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads a file of ids: one on each line, or a table with a column that is named "id". */
public final class IdFile {
  private static final String ID = "id";

  private IdFile() {}

  /** The ids in a file of at most {@code limit} bytes. Empty cells are skipped. */
  public static List<String> read(Path file, long limit) {
    Limits.requireFile(file, limit);
    Header header = Header.naming(file, List.of(ID));
    boolean named = header.position(ID) >= 0;
    int column = named ? header.require(ID) : 0;
    Sheet sheet = named ? header.sheet() : Header.aboveData(file).sheet();
    List<String> ids = new ArrayList<>();
    sheet.scan(
        row -> {
          if (named && row.getStartingLineNumber() <= header.line()) return true;
          String id = Sheet.cell(row, column);
          if (!named) requireAlone(sheet, row, id);
          if (id.indexOf('\uFFFD') >= 0)
            throw sheet.error(
                row, Names.quote(id) + " is not UTF-8 text", "Save the file as UTF-8");
          if (!id.isEmpty()) ids.add(id);
          return true;
        });
    return ids;
  }

  private static void requireAlone(Sheet sheet, CsvRecord row, String id) {
    if (Sheet.filled(row) > 1 || Sheet.SEPARATORS.stream().anyMatch(mark -> id.indexOf(mark) >= 0))
      throw sheet.error(
          row,
          "this line has several cells, and no column is named " + Names.quote(ID),
          "Give one id on each line, or put the header " + Names.quote(ID) + " above them");
  }
}
