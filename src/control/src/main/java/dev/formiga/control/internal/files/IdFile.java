package dev.formiga.control.internal.files;

import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Names;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a file of ids: one on each line, or a table with a column that is named "id". */
public final class IdFile {
  private static final String ID = "id";
  private static final int MAX_TITLE_LINES = 3;
  private static final Pattern HEADING =
      Pattern.compile("(?i)(device|plug|relay)s?|(\\w+[ _-])?(id|name|topic)s?");
  private static final List<Pattern> SIGNS_OF_A_TITLE =
      Stream.of("\\h", "\\p{Lu}\\p{Ll}", ":", "^\\D*$").map(Pattern::compile).toList();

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
          if (named && row.line() <= header.line()) return true;
          String id = row.cell(column);
          if (!named) requireAlone(sheet, row, id);
          if (id.indexOf('\uFFFD') >= 0)
            throw sheet.error(
                row, Names.quote(id) + " is not UTF-8 text", "Save the file as UTF-8");
          if (!id.isEmpty()) ids.add(id);
          return true;
        });
    if (!named && beginsWithTitle(ids))
      throw sheet.error(
          sheet.head().stream().filter(row -> row.filled() > 0).findFirst().orElseThrow(),
          Names.quote(ids.get(0)) + " looks like a title, and not like the ids below it",
          "Put a line with only " + Names.quote(ID) + " directly above the first id");
    return ids;
  }

  /**
   * Whether the first line is a usual heading, or is written unlike all the ids below the lines
   * that a title may take: it alone has a space, a capitalised word or a colon, or it alone has no
   * digit.
   */
  private static boolean beginsWithTitle(List<String> lines) {
    if (lines.size() < 2) return false;
    String first = lines.get(0);
    if (HEADING.matcher(first).matches()) return true;
    List<String> ids = lines.subList(Math.min(MAX_TITLE_LINES, lines.size() / 2), lines.size());
    return ids.size() > 1
        && SIGNS_OF_A_TITLE.stream()
            .map(Pattern::asPredicate)
            .anyMatch(sign -> sign.test(first) && ids.stream().noneMatch(sign));
  }

  private static void requireAlone(Sheet sheet, SheetRow row, String id) {
    if (row.filled() > 1 || Sheet.SEPARATORS.stream().anyMatch(mark -> id.indexOf(mark) >= 0))
      throw sheet.error(
          row,
          "this line has several cells, and no column is named " + Names.quote(ID),
          "Give one id on each line, or put the header " + Names.quote(ID) + " above them");
  }
}
