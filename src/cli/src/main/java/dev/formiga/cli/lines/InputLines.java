package dev.formiga.cli.lines;

import dev.formiga.fleet.payload.Reading;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Splits a stream into lines of bounded length. */
final class InputLines {
  /** Takes the lines of a stream. */
  interface Listener {
    /**
     * Takes a line that is not blank. One that is longer than a {@link Reading} may be is cut just
     * past that length.
     *
     * @param number its position from 1, with blank lines counted
     */
    void line(long number, byte[] bytes) throws IOException;

    /** Is called whenever the next read of the stream may have to wait. */
    default void caughtUp() throws IOException {}
  }

  private InputLines() {}

  /** Reads until the stream ends. */
  static void read(InputStream in, Listener listener) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    byte[] block = new byte[1 << 13];
    long number = 0;
    for (int length = in.read(block); length >= 0; length = in.read(block)) {
      for (int i = 0; i < length; i++) {
        if (block[i] == '\n') take(++number, line, listener);
        else if (line.size() <= Reading.MAX_BYTES) line.write(block[i]);
      }
      listener.caughtUp();
    }
    take(number + 1, line, listener);
    listener.caughtUp();
  }

  private static void take(long number, ByteArrayOutputStream line, Listener listener)
      throws IOException {
    if (!line.toString(StandardCharsets.ISO_8859_1).isBlank())
      listener.line(number, line.toByteArray());
    line.reset();
  }
}
