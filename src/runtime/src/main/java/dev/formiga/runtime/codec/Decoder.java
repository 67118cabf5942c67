package dev.formiga.runtime.codec;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * A cursor over bytes in memory or mapped from a file. Every count is checked against the bytes
 * that remain before anything is allocated; a failed check is an {@link IllegalArgumentException}.
 */
public final class Decoder {
  /** The most bytes in one piece. Windows start this far apart, so a piece never straddles two. */
  public static final int MAX_PIECE = 1 << 30;

  private final ByteBuffer[] windows;
  private final long end;
  private long position;

  private Decoder(ByteBuffer[] windows, long position, long end) {
    this.windows = windows;
    this.position = position;
    this.end = end;
  }

  /** Reads from an array of at most {@link #MAX_PIECE} bytes, without copying it. */
  public static Decoder of(byte[] bytes) {
    return new Decoder(new ByteBuffer[] {ByteBuffer.wrap(bytes)}, 0, bytes.length);
  }

  /** Maps a file of any size. */
  public static Decoder map(FileChannel file) throws IOException {
    long size = file.size();
    ByteBuffer[] windows = new ByteBuffer[(int) (size / MAX_PIECE) + 1];
    for (int i = 0; i < windows.length; i++) {
      long start = (long) i * MAX_PIECE;
      windows[i] =
          file.map(FileChannel.MapMode.READ_ONLY, start, Math.min(size - start, Integer.MAX_VALUE));
    }
    return new Decoder(windows, 0, size);
  }

  /** Throws {@link IllegalArgumentException} with the given cause unless the condition holds. */
  public static void require(boolean condition, String otherwise) {
    if (!condition) throw new IllegalArgumentException(otherwise);
  }

  /** The bytes left. */
  public long remaining() {
    return end - position;
  }

  /** A second cursor over the bytes left. */
  public Decoder copy() {
    return new Decoder(windows, position, end);
  }

  /** Skips {@code length} bytes and returns a cursor over just those. */
  public Decoder part(long length) {
    return new Decoder(windows, advance(length), position);
  }

  /** A view of the next {@code length} bytes. */
  public ByteBuffer bytes(long length) {
    require(length <= MAX_PIECE, "a block is past the limit of 1 GiB");
    long start = advance(length);
    return windows[(int) (start / MAX_PIECE)]
        .slice((int) (start % MAX_PIECE), (int) length)
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Reads an i32. */
  public int i32() {
    return bytes(Integer.BYTES).getInt();
  }

  /** Reads an i64. */
  public long i64() {
    return bytes(Long.BYTES).getLong();
  }

  /** Reads an f64. */
  public double f64() {
    return bytes(Double.BYTES).getDouble();
  }

  /** Reads the number of items that follow, each of at least {@code itemBytes}. */
  public int count(long itemBytes) {
    int count = i32();
    require(count >= 0 && count <= remaining() / itemBytes, "a count runs past its section");
    return count;
  }

  /** A view of the next {@code count} i32 values. */
  public IntBuffer block(long count) {
    return bytes(Integer.BYTES * count).asIntBuffer();
  }

  /** Reads a count and the values. */
  public int[] i32s() {
    int[] values = new int[count(Integer.BYTES)];
    block(values.length).get(values);
    return values;
  }

  /** Reads a count and the values. */
  public double[] f64s() {
    double[] values = new double[count(Double.BYTES)];
    bytes((long) Double.BYTES * values.length).asDoubleBuffer().get(values);
    return values;
  }

  /** Reads a text. */
  public String text() {
    int length = count(1);
    String text = StandardCharsets.UTF_8.decode(bytes(length)).toString();
    advance(-length & 3);
    return text;
  }

  /** Reads a count and the texts. */
  public List<String> texts() {
    List<String> texts = new ArrayList<>();
    for (int left = count(Integer.BYTES); left > 0; left--) texts.add(text());
    return texts;
  }

  private long advance(long length) {
    require(length >= 0 && length <= remaining(), "a value runs past its section");
    position += length;
    return position - length;
  }
}
