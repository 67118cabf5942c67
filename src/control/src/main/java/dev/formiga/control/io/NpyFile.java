package dev.formiga.control.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import org.openlca.npy.Npy;
import org.openlca.npy.NpyDataType;
import org.openlca.npy.NpyHeader;
import org.openlca.npy.dict.NpyHeaderDict;

/** A NumPy array of numbers, in either order and any numeric dtype. */
public final class NpyFile {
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
      NpyHeader header = NpyHeader.read(in);
      NpyHeaderDict dict = header.dict();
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
      if (count * dict.dataType().size() > Files.size(file) - header.dataOffset()) {
        throw new InputException(place, "the file is truncated", "Save it again with numpy.save");
      }
      Memory.require(place, 28 * count, "this array");
      double[] data = Npy.read(file.toFile()).asDoubleArray().data();
      for (double value : data) {
        if (!Double.isFinite(value))
          throw new InputException(place, "the array holds " + value, "Save finite numbers");
      }
      return new NpyFile(data, dict.shape(), dict.hasFortranOrder());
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
