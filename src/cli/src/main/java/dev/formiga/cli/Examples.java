package dev.formiga.cli;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** The examples of config/ that travel in the jar. */
final class Examples {
  private Examples() {}

  static byte[] read(String name) throws IOException {
    try (InputStream in = Examples.class.getResourceAsStream("examples/" + name)) {
      return Objects.requireNonNull(in, name).readAllBytes();
    }
  }
}
