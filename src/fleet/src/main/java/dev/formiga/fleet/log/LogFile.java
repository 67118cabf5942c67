package dev.formiga.fleet.log;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.formiga.control.filter.BroadcastColumns;
import dev.formiga.control.internal.files.CsvOutput;
import dev.formiga.control.io.InputException;
import dev.formiga.runtime.files.AtomicFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A CSV file that grows by whole rows. It is opened anew for each write, so it may be moved away or
 * emptied at any time, and a standby on the same host may go on with it.
 */
final class LogFile {
  private final Path file;

  /** The header that was last written, which a device such as standard output cannot give back. */
  private List<String> written = List.of();

  /**
   * Creates the file if it is missing.
   *
   * @throws InputException if it holds something else than a log
   */
  LogFile(Path file) throws IOException {
    this.file = file;
    if (isDevice()) return;
    if (!Files.exists(file) || Files.isDirectory(file)) AtomicFile.checkTarget(file);
    Files.newOutputStream(file, CREATE, APPEND).close();
    header();
  }

  /** Adds all of these rows or none. A header that the file lacks becomes a new column. */
  void append(List<Map<String, Object>> rows) throws IOException {
    boolean device = isDevice();
    List<String> known = device ? written : header();
    if (!device && !known.isEmpty()) dropUnfinishedRow();
    Set<String> all = new LinkedHashSet<>(known);
    Map<String, String> names = new HashMap<>(); // A header may be escaped in the file.
    for (Map<String, Object> row : rows) {
      for (String name : row.keySet()) {
        String escaped = CsvOutput.text(name);
        names.put(escaped, name);
        all.add(escaped);
      }
    }
    List<String> header = List.copyOf(all);
    boolean grows = header.size() > known.size();
    boolean widens = grows && !device && !known.isEmpty();
    if (widens) widen(header);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (CsvOutput csv = new CsvOutput(bytes)) {
      if (grows && !widens) csv.row(header);
      for (Map<String, Object> row : rows)
        csv.row(
            header.stream()
                .map(name -> row.getOrDefault(names.getOrDefault(name, name), ""))
                .toList());
    }
    write(ByteBuffer.wrap(bytes.toByteArray()), device);
    written = header;
  }

  private void write(ByteBuffer bytes, boolean device) throws IOException {
    try (FileChannel channel = FileChannel.open(file, CREATE, WRITE, APPEND)) {
      long before = device ? 0 : channel.size();
      try {
        while (bytes.hasRemaining()) channel.write(bytes);
      } catch (IOException full) {
        if (!device) channel.truncate(before);
        throw full;
      }
    }
  }

  private boolean isDevice() {
    return Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file);
  }

  /** The file's header, which is empty if the file is. */
  private List<String> header() throws IOException {
    if (!Files.exists(file) || Files.size(file) == 0) return List.of();
    List<String> header = CsvOutput.firstRow(file);
    if (BroadcastColumns.isLog(header)) return header;
    throw new InputException(
        file + ":1",
        "this is not a log as a broadcaster writes it, with commas between time, step, phase and digest",
        "Name another file, or move this one away");
  }

  /**
   * A power cut may leave half a row, whose last number could be mistaken for another. A header
   * that only lacks its line end is kept.
   */
  private void dropUnfinishedRow() throws IOException {
    try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
      ByteBuffer last = ByteBuffer.allocate(1);
      long end = channel.size();
      while (end > 0 && channel.read(last.clear(), end - 1) == 1 && last.get(0) != '\n') end--;
      if (end == 0) channel.write(ByteBuffer.wrap(new byte[] {'\n'}), channel.size());
      else if (end < channel.size()) channel.truncate(end);
    }
  }

  /** Writes the file again with more columns, which are empty in the rows that it has. */
  private void widen(List<String> header) throws IOException {
    AtomicFile.write(file.toRealPath(), out -> copyUnder(header, out));
  }

  private void copyUnder(List<String> header, OutputStream out) throws IOException {
    try (CsvOutput csv = new CsvOutput(out, header)) {
      csv.copyRows(file, header.size());
    }
  }
}
