package dev.formiga.control.internal.files;

import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.io.InputException;
import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;

/** A PNG, PGM or BMP picture, as the stored shade of each pixel with no colour correction. */
public final class Image {
  private final BufferedImage image;
  private final int[] samples;

  private Image(BufferedImage image) {
    this.image = image;
    this.samples = new int[image.getRaster().getNumBands()];
  }

  /** Reads a picture. */
  public static Image read(Path file) {
    Limits.requireFile(file, Limits.DATA_BYTES);
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      int kind = in.read() == 'P' ? in.read() : 0;
      if (kind != '2' && kind != '5') return new Image(decode(file));
      Pgm pgm = new Pgm(in, kind == '5');
      requireSize(file, pgm.width, pgm.height);
      return new Image(pgm.pixels());
    } catch (InputException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw new InputException(
          file.toString(), "the picture is damaged or truncated", "Save it again as PNG or PGM");
    }
  }

  private static BufferedImage decode(Path file) throws IOException {
    try (ImageInputStream in = ImageIO.createImageInputStream(file.toFile())) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
      if (!readers.hasNext())
        throw new InputException(file.toString(), "this is not a picture", "Save it as PNG or PGM");
      ImageReader reader = readers.next();
      reader.setInput(in);
      requireSize(file, reader.getWidth(0), reader.getHeight(0));
      return reader.read(0);
    }
  }

  private static void requireSize(Path file, int width, int height) {
    double pixels = (double) width * height;
    Limits.require(file.toString(), pixels, Limits.CELLS, "pixels", "Crop it or scale it down");
    Memory.require(file.toString(), 5 * pixels, "this picture");
  }

  /** The number of rows. */
  public int height() {
    return image.getHeight();
  }

  /** The number of columns. */
  public int width() {
    return image.getWidth();
  }

  /** The mean of a pixel's colour channels: 0 for black, 1 for white. */
  public double shade(int row, int column) {
    image.getRaster().getPixel(column, row, samples);
    if (image.getColorModel() instanceof IndexColorModel palette) {
      return (palette.getRed(samples[0])
              + palette.getGreen(samples[0])
              + palette.getBlue(samples[0]))
          / (3 * 255.0);
    }
    int colours = image.getColorModel().getNumColorComponents();
    double sum = 0;
    for (int i = 0; i < colours; i++) sum += samples[i];
    return sum / (colours * ((1L << image.getColorModel().getComponentSize(0)) - 1.0));
  }

  /** A pixel's opacity, from 0 to 1. */
  public double opacity(int row, int column) {
    return image.getColorModel().hasAlpha() ? (image.getRGB(column, row) >>> 24) / 255.0 : 1;
  }
}
