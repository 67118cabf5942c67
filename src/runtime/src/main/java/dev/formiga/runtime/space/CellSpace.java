package dev.formiga.runtime.space;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The free cells of a map, row by row, with the variables {@code row} and {@code col}. */
public final class CellSpace implements Space {
  static final int KIND = 3;
  private static final List<String> VARIABLES = List.of("row", "col");

  private final int rows;
  private final int columns;
  private final int[] words; // bit (row·columns + col) is set where the cell is free
  private final int[] freeBefore; // the number of free cells before each word
  private final int size;

  CellSpace(int rows, int columns, int[] words) {
    long cells = (long) rows * columns;
    Decoder.require(
        rows > 0 && columns > 0 && cells <= Integer.MAX_VALUE && words.length == (cells + 31) / 32,
        "a map has the wrong size");
    Decoder.require(
        cells % 32 == 0 || words[words.length - 1] >>> (int) (cells % 32) == 0,
        "a free cell is off the map");
    this.rows = rows;
    this.columns = columns;
    this.words = words;
    this.freeBefore = new int[words.length];
    int free = 0;
    for (int i = 0; i < words.length; i++) {
      freeBefore[i] = free;
      free += Integer.bitCount(words[i]);
    }
    Decoder.require(free > 0, "a map has no free cell");
    this.size = free;
  }

  /** The map in which bit (row·columns + col) marks a free cell. */
  public static CellSpace of(int rows, int columns, BitSet free) {
    int[] words = new int[(int) (((long) rows * columns + 31) / 32)];
    for (int cell = free.nextSetBit(0); cell >= 0; cell = free.nextSetBit(cell + 1)) {
      words[cell >> 5] |= 1 << (cell & 31);
    }
    return new CellSpace(rows, columns, words);
  }

  /** The map's height. */
  public int rows() {
    return rows;
  }

  /** The map's width. */
  public int columns() {
    return columns;
  }

  /** The index of a cell, or −1 if it is blocked or off the map. */
  public int at(int row, int column) {
    if (row < 0 || row >= rows || column < 0 || column >= columns) return -1;
    int cell = row * columns + column;
    int word = words[cell >> 5];
    int bit = 1 << (cell & 31);
    return (word & bit) == 0 ? -1 : freeBefore[cell >> 5] + Integer.bitCount(word & (bit - 1));
  }

  /** The cell at an index, as row·columns + col. */
  public int cell(int index) {
    int low = 0;
    for (int high = words.length - 1; low < high; ) {
      int middle = (low + high + 1) >>> 1;
      if (freeBefore[middle] <= index) low = middle;
      else high = middle - 1;
    }
    int word = words[low];
    for (int skip = index - freeBefore[low]; skip > 0; skip--) word &= word - 1;
    return 32 * low + Integer.numberOfTrailingZeros(word);
  }

  @Override
  public List<String> variables() {
    return VARIABLES;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void point(int index, double[] point, int offset) {
    int cell = cell(index);
    int row = cell / columns;
    point[offset] = row;
    point[offset + 1] = cell - row * columns;
  }

  @Override
  public int locate(double[] point) {
    if (!(point[0] >= -0.5 && point[1] >= -0.5)) return -1;
    return at((int) (point[0] + 0.5), (int) (point[1] + 0.5));
  }

  @Override
  public void write(Encoder out) throws IOException {
    out.i32(KIND);
    out.i32(rows);
    out.i32(columns);
    out.i32s(words);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CellSpace that
        && rows == that.rows
        && columns == that.columns
        && Arrays.equals(words, that.words);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(words);
  }
}
