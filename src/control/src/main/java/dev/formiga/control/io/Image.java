package dev.formiga.control.io;

import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.io.IOException;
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
    String place = file.toString();
    try (ImageInputStream in = ImageIO.createImageInputStream(file.toFile())) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
      if (!readers.hasNext()) throw new InputException(place, "this is not a picture", "Save it as PNG or PGM");
      ImageReader reader = readers.next();
      reader.setInput(in);
      double pixels = (double) reader.getWidth(0) * reader.getHeight(0);
      Limits.require(place, pixels, Limits.CELLS, "pixels", "Crop it or scale it down");
      Limits.requireMemory(place, 5 * pixels, "this picture");
      return new Image(reader.read(0));
    } catch (InputException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw new InputException(place, "the picture is damaged or truncated", "Save it again as PNG or PGM");
    }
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
      return (palette.getRed(samples[0]) + palette.getGreen(samples[0]) + palette.getBlue(samples[0])) / (3 * 255.0);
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
