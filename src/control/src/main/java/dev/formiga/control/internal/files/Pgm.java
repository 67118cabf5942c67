package dev.formiga.control.internal.files;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.InputStream;

/** Netpbm's grey maps, binary (P5) and plain (P2), which the JDK's image readers lack. */
final class Pgm {
  private final InputStream in;
  private final boolean binary;
  private final int white;
  final int width;
  final int height;

  /** Reads the header that follows the two characters of the magic number. */
  Pgm(InputStream in, boolean binary) throws IOException {
    this.in = in;
    this.binary = binary;
    width = number();
    height = number();
    white = number();
    if (width == 0 || height == 0 || white == 0 || white > 0xFFFF)
      throw new IOException("bad header");
  }

  /** Reads the pixels, scaled to 16 bits. */
  BufferedImage pixels() throws IOException {
    BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_USHORT_GRAY);
    for (int i = 0; i < width * height; i++) {
      int value = !binary ? number() : white > 0xFF ? in.read() << 8 | in.read() : in.read();
      if (value < 0 || value > white) throw new IOException("bad pixel");
      image.getRaster().getDataBuffer().setElem(i, (int) Math.round(value * 65535.0 / white));
    }
    return image;
  }

  /** Reads a decimal number and the one space that ends it. */
  private int number() throws IOException {
    int c = character();
    while (Character.isWhitespace(c)) c = character();
    if (c < '0' || c > '9') throw new IOException("expected a number");
    int value = 0;
    for (; c >= '0' && c <= '9'; c = character())
      value = Math.addExact(Math.multiplyExact(value, 10), c - '0');
    return value;
  }

  /** The next character. A comment counts as the end of its line. */
  private int character() throws IOException {
    int c = in.read();
    if (c != '#') return c;
    while (c >= 0 && c != '\n' && c != '\r') c = in.read();
    return c;
  }
}
