package dev.formiga.control.yaml;

import dev.formiga.control.internal.files.TextFile;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.InputException;
import dev.formiga.runtime.space.CellSpace;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Maps drawn in characters: a scenario's {@code rows}, or a MovingAI {@code .map} file. */
final class TextMap {
  private static final String FREE = ".GS";

  private TextMap() {}

  static CellSpace read(Node rows) {
    List<Node> items = rows.items();
    if (items.isEmpty())
      throw rows.error(rows.path() + " is empty", "Draw the map, with \".\" for a free cell");
    return cells(
        items.stream().map(Node::text).toList(),
        items.get(0).text().length(),
        row -> items.get(row).place());
  }

  static CellSpace read(Path file) {
    List<String> lines = TextFile.lines(file, 2L * Limits.CELLS);
    int height = -1;
    int width = -1;
    int at = 0;
    for (; at < lines.size() && !lines.get(at).strip().equalsIgnoreCase("map"); at++) {
      String[] words = lines.get(at).strip().toLowerCase(Locale.ROOT).split("\\s+", 2);
      if (words.length < 2 || !words[1].matches("\\d{1,9}")) continue;
      if (words[0].equals("height")) height = Integer.parseInt(words[1]);
      if (words[0].equals("width")) width = Integer.parseInt(words[1]);
    }
    if (at == lines.size() || height < 1 || width < 1) {
      throw new InputException(
          file + ":1",
          "this is not a MovingAI map",
          "Start it with the lines \"type octile\", \"height H\", \"width W\" and \"map\"");
    }
    Limits.require(file.toString(), (double) height * width, Limits.CELLS, "cells", "Crop the map");
    int[] rows =
        IntStream.range(at + 1, lines.size()).filter(i -> !lines.get(i).isBlank()).toArray();
    if (rows.length != height) {
      throw new InputException(
          file.toString(),
          "the map has " + rows.length + " rows and its header says " + height,
          "Correct the height, or copy the file again");
    }
    return cells(
        Arrays.stream(rows).mapToObj(i -> lines.get(i).strip()).toList(),
        width,
        row -> file + ":" + (rows[row] + 1));
  }

  private static CellSpace cells(List<String> rows, int width, IntFunction<String> place) {
    BitSet free = new BitSet();
    for (int row = 0; row < rows.size(); row++) {
      String marks = rows.get(row);
      if (marks.length() != width) {
        throw new InputException(
            place.apply(row),
            "the row " + Names.quote(marks) + " has " + marks.length() + " cells",
            "Give every row " + width);
      }
      for (int column = 0; column < width; column++) {
        if (FREE.indexOf(marks.charAt(column)) >= 0) free.set(row * width + column);
      }
    }
    if (free.isEmpty())
      throw new InputException(
          place.apply(0), "the map has no free cell", "Mark free cells with \".\"");
    return CellSpace.of(rows.size(), width, free);
  }
}
