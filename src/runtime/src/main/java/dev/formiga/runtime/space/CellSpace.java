package dev.formiga.runtime.space;

import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The states of a robot on a map: each free cell, row by row, with each combination of some extra
 * variables, such as a load. The variables are {@code row}, {@code col} and then the extra ones,
 * and the cell varies slowest.
 */
public final class CellSpace implements Space {
  /** The kind in a file of a map that has neither a frame nor extra variables. */
  static final int KIND = 3;

  static final int EXTENDED_KIND = 5;

  /**
   * How far a position may be from a free cell's centre, in rows and in columns, and still count as
   * that cell. It is just short of the centre of the blocked cell next to it.
   */
  public static final double REACH = 0.99;

  private final int rows;
  private final int columns;
  private final int[] words; // bit (row·columns + col) is set where the cell is free
  private final int[] freeBefore; // the number of free cells before each word
  private final int cellCount;
  private final @Nullable MapFrame frame;
  private final ProductSpace extras;
  private final List<String> variables;

  private CellSpace(
      int rows, int columns, int[] words, @Nullable MapFrame frame, ProductSpace extras) {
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
    Decoder.require(
        (long) free * extras.size() <= Integer.MAX_VALUE, "a space has too many members");
    this.cellCount = free;
    this.frame = frame;
    this.extras = extras;
    List<String> names = new ArrayList<>(List.of("row", "col"));
    names.addAll(extras.variables());
    this.variables = List.copyOf(names);
  }

  /** The map in which bit (row·columns + col) marks a free cell. */
  public static CellSpace of(int rows, int columns, BitSet free) {
    int[] words = new int[(int) (((long) rows * columns + 31) / 32)];
    for (int cell = free.nextSetBit(0); cell >= 0; cell = free.nextSetBit(cell + 1)) {
      words[cell >> 5] |= 1 << (cell & 31);
    }
    return new CellSpace(rows, columns, words, null, new ProductSpace(List.of()));
  }

  /** These states, on a map that lies in the given frame. */
  public CellSpace withFrame(MapFrame where) {
    return new CellSpace(rows, columns, words, where, extras);
  }

  /** This map, with the given variables after {@code row} and {@code col}. */
  public CellSpace withExtras(List<Axis> axes) {
    return new CellSpace(rows, columns, words, frame, new ProductSpace(axes));
  }

  /** Where the map lies in the world, or null if that is not known. */
  public @Nullable MapFrame frame() {
    return frame;
  }

  /**
   * Writes the row and the column of a position in metres to the start of a point.
   *
   * @return false, having written nothing, if the map has no frame or a coordinate is NaN
   */
  public boolean setPosition(double[] point, double x, double y) {
    if (frame == null || Double.isNaN(x + y)) return false;
    point[0] = frame.row(x, y);
    point[1] = frame.column(x, y);
    return true;
  }

  /** The variables after {@code row} and {@code col}. */
  public ProductSpace extras() {
    return extras;
  }

  /** The number of free cells. */
  public int cellCount() {
    return cellCount;
  }

  /** The number of states in each cell. A state's index divided by this is its cell's index. */
  public int perCell() {
    return extras.size();
  }

  /** The map's height. */
  public int rows() {
    return rows;
  }

  /** The map's width. */
  public int columns() {
    return columns;
  }

  /** The index of a cell among the free ones, or −1 if it is blocked or off the map. */
  public int at(int row, int column) {
    if (row < 0 || row >= rows || column < 0 || column >= columns) return -1;
    int cell = row * columns + column;
    int word = words[cell >> 5];
    int bit = 1 << (cell & 31);
    return (word & bit) == 0 ? -1 : freeBefore[cell >> 5] + Integer.bitCount(word & (bit - 1));
  }

  /** The free cell at an index, as row·columns + col. */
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
    return variables;
  }

  @Override
  public int size() {
    return cellCount * perCell();
  }

  @Override
  public void point(int index, double[] point, int offset) {
    int cell = cell(index / perCell());
    int row = cell / columns;
    point[offset] = row;
    point[offset + 1] = cell - row * columns;
    extras.point(index % perCell(), point, offset + 2);
  }

  @Override
  public @Nullable Axis axis(int variable) {
    return variable < 2 ? null : extras.axis(variable - 2);
  }

  /** A position in a blocked cell counts as the nearest free cell within {@link #REACH}. */
  @Override
  public int locate(double[] point) {
    return index(nearestCell(point[0], point[1]), extras.index(point, 2, false));
  }

  @Override
  public int nearest(double[] point) {
    return index(nearestCell(point[0], point[1]), extras.index(point, 2, true));
  }

  private int index(int cell, int extra) {
    return cell < 0 || extra < 0 ? -1 : cell * perCell() + extra;
  }

  private int nearestCell(double row, double column) {
    if (!(row > -REACH && row < rows && column > -REACH && column < columns)) return -1;
    int best = at((int) (row + 0.5), (int) (column + 0.5));
    if (best >= 0) return best;
    double least = Double.POSITIVE_INFINITY;
    for (int corner = 0; corner < 4; corner++) {
      int r = (int) (row + 1) - corner / 2;
      int c = (int) (column + 1) - corner % 2;
      double down = Math.abs(row - r);
      double across = Math.abs(column - c);
      double distance = down * down + across * across;
      if (down >= REACH || across >= REACH || distance >= least || at(r, c) < 0) continue;
      least = distance;
      best = at(r, c);
    }
    return best;
  }

  @Override
  public void write(Encoder out) throws IOException {
    boolean extended = frame != null || extras.dimension() > 0;
    out.i32(extended ? EXTENDED_KIND : KIND);
    out.i32(rows);
    out.i32(columns);
    out.i32s(words);
    if (!extended) return;
    out.f64s(
        frame == null
            ? new double[0]
            : new double[] {
              frame.cell(), frame.height(), frame.originX(), frame.originY(), frame.yaw()
            });
    extras.write(out);
  }

  static CellSpace read(Decoder in, boolean extended) {
    int rows = in.i32();
    int columns = in.i32();
    int[] words = in.i32s();
    if (!extended) return new CellSpace(rows, columns, words, null, new ProductSpace(List.of()));
    double[] f = in.f64s();
    Decoder.require(
        (f.length == 0 || f.length == 5) && in.i32() == ProductSpace.KIND, "a map is malformed");
    MapFrame frame = f.length == 0 ? null : new MapFrame(f[0], f[1], f[2], f[3], f[4]);
    return new CellSpace(rows, columns, words, frame, ProductSpace.read(in));
  }

  /** The frame plays no part, because it does not change which states there are. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CellSpace that
        && rows == that.rows
        && columns == that.columns
        && Arrays.equals(words, that.words)
        && extras.equals(that.extras);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(words);
  }
}
