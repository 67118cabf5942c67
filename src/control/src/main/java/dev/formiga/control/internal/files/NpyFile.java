package dev.formiga.control.internal.files;

import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.io.InputException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import org.openlca.npy.NpyDataType;
import org.openlca.npy.dict.NpyHeaderDict;

/** A NumPy array of numbers, in any format version, either order and any real dtype. */
public final class NpyFile {
  private static final byte[] MAGIC = "\u0093NUMPY".getBytes(StandardCharsets.ISO_8859_1);
  private static final int MAX_HEADER_BYTES = 1 << 20;
  private static final int VALUES_PER_READ = 8192;

  private final double[] data;
  private final int[] shape;
  private final int[] strides;

  private NpyFile(double[] data, int[] shape, boolean fortran) {
    this.data = data;
    this.shape = shape;
    this.strides = new int[shape.length];
    for (int i = 0, stride = 1; i < shape.length; i++) {
      int axis = fortran ? i : shape.length - 1 - i;
      strides[axis] = stride;
      stride *= shape[axis];
    }
  }

  /** Whether the file's name says that it is one. */
  public static boolean is(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".npy");
  }

  /** Reads an array of finite numbers that must have this many axes. */
  public static NpyFile read(Path file, int axes) {
    Limits.requireFile(file, Limits.DATA_BYTES);
    String place = file.toString();
    try (InputStream in = Files.newInputStream(file)) {
      NpyHeaderDict dict = header(in);
      if (dict.dimensions() != axes
          || dict.dataType() == NpyDataType.S
          || dict.dataType() == NpyDataType.U) {
        throw new InputException(
            place,
            "the array has shape "
                + Arrays.toString(dict.shape())
                + " and dtype "
                + dict.dataType(),
            "Save numbers with " + axes + " axes");
      }
      double count = Arrays.stream(dict.shape()).asDoubleStream().reduce(1, (a, b) -> a * b);
      if (count * dict.dataType().size() > Files.size(file)) throw new EOFException();
      Memory.require(place, 28 * count, "this array");
      double[] data = values(in, dict, (int) count);
      for (double value : data) {
        if (!Double.isFinite(value))
          throw new InputException(place, "the array holds " + value, "Save finite numbers");
      }
      return new NpyFile(data, dict.shape(), dict.hasFortranOrder());
    } catch (EOFException e) {
      throw new InputException(place, "the file is truncated", "Save it again with numpy.save");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InputException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new InputException(
          place,
          "this is not a NumPy array of numbers (" + e.getMessage() + ")",
          "Save it with numpy.save");
    }
  }

  /**
   * Reads up to the first value. Version 1 gives the header's length in two bytes and the later
   * versions in four. Version 3 allows UTF-8, which only the names in a record's dtype use.
   */
  private static NpyHeaderDict header(InputStream in) throws IOException {
    if (!Arrays.equals(in.readNBytes(MAGIC.length), MAGIC))
      throw new IllegalArgumentException("it does not start as a .npy file does");
    int version = readBytes(in, 2).get();
    if (version < 1 || version > 3)
      throw new IllegalArgumentException("its format version is " + version);
    int length =
        version == 1 ? Short.toUnsignedInt(readBytes(in, 2).getShort()) : readBytes(in, 4).getInt();
    if (length < 0 || length > MAX_HEADER_BYTES)
      throw new IllegalArgumentException("its header is too long");
    return NpyHeaderDict.parse(StandardCharsets.UTF_8.decode(readBytes(in, length)).toString());
  }

  /** The library's own decoder is not used, because it takes float16 for an integer. */
  private static double[] values(InputStream in, NpyHeaderDict dict, int count) throws IOException {
    NpyDataType type = dict.dataType();
    double[] values = new double[count];
    for (int done = 0; done < count; ) {
      ByteBuffer bytes = readBytes(in, Math.min(VALUES_PER_READ, count - done) * type.size());
      bytes.order(dict.byteOrder().toJava());
      while (bytes.hasRemaining()) values[done++] = value(bytes, type);
    }
    return values;
  }

  private static double value(ByteBuffer bytes, NpyDataType type) {
    return switch (type) {
      case bool -> bytes.get() == 0 ? 0 : 1;
      case f2 -> float16(bytes.getShort());
      case f4 -> bytes.getFloat();
      case f8 -> bytes.getDouble();
      case i1 -> bytes.get();
      case i2 -> bytes.getShort();
      case i4 -> bytes.getInt();
      case i8 -> (double) bytes.getLong();
      case u1 -> Byte.toUnsignedInt(bytes.get());
      case u2 -> Short.toUnsignedInt(bytes.getShort());
      case u4 -> (double) Integer.toUnsignedLong(bytes.getInt());
      case u8 -> {
        long bits = bytes.getLong();
        yield (double) bits + (bits < 0 ? 0x1p64 : 0);
      }
      case S, U -> throw new IllegalArgumentException("it holds text");
    };
  }

  /** IEEE 754 binary16 has a sign, five bits of exponent and ten of fraction. */
  private static double float16(short bits) {
    int exponent = bits >> 10 & 0x1F;
    int fraction = bits & 0x3FF;
    double sign = bits < 0 ? -1 : 1;
    if (exponent == 0x1F) return fraction == 0 ? sign * Double.POSITIVE_INFINITY : Double.NaN;
    return exponent == 0
        ? Math.scalb(sign * fraction, -24)
        : Math.scalb(sign * (0x400 + fraction), exponent - 25);
  }

  private static ByteBuffer readBytes(InputStream in, int length) throws IOException {
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) throw new EOFException();
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** The length of an axis. */
  public int size(int axis) {
    return shape[axis];
  }

  /** A copy of the last axis, at the given positions on the others. */
  public double[] row(int... position) {
    int start = 0;
    for (int axis = 0; axis < position.length; axis++) start += position[axis] * strides[axis];
    double[] row = new double[shape[position.length]];
    for (int i = 0; i < row.length; i++) row[i] = data[start + i * strides[position.length]];
    return row;
  }
}
