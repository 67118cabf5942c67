package dev.formiga.cli.design;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** Reads the examples of config/ that are packaged in the jar. */
public final class Examples {
  private Examples() {}

  public static byte[] read(String name) throws IOException {
    try (InputStream in = Examples.class.getResourceAsStream("/dev/formiga/cli/examples/" + name)) {
      return Objects.requireNonNull(in, name).readAllBytes();
    }
  }
}
