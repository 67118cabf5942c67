package dev.formiga.agent.release;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.formiga.runtime.UnusableFileException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Key;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text of a key file: a line with the format's version, then PEM blocks (RFC 7468). */
record KeyFile(Path file, String text) {
  static final String HEADER = "formiga-key 1\n";
  static final String PUBLIC = "PUBLIC KEY";
  static final String PRIVATE = "PRIVATE KEY";

  private static final int MAX_BYTES = 4096;

  static KeyFile read(Path file) throws IOException {
    boolean plausible = Files.size(file) <= MAX_BYTES && Files.isRegularFile(file);
    String text = plausible ? Files.readString(file, ISO_8859_1) : "";
    String first = text.lines().findFirst().orElse("");
    if (first.equals(HEADER.strip())) return new KeyFile(file, text);
    if (first.matches("formiga-key \\d+")) {
      throw new UnusableFileException(
          file, "the key is from a newer Formiga", "Upgrade Formiga here");
    }
    throw new UnusableFileException(
        file, "this is not a key file", "Give a file that formiga keygen wrote");
  }

  static String block(String label, Key key) {
    String body = Base64.getEncoder().encodeToString(key.getEncoded()); // It fits one PEM line.
    return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
  }

  boolean has(String label) {
    return text.contains("-----BEGIN " + label);
  }

  /** The bytes of a block; an {@link IllegalArgumentException} if it is missing or not Base64. */
  byte[] bytes(String label) {
    Matcher block = Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END").matcher(text);
    if (!block.find()) throw new IllegalArgumentException("no " + label);
    return Base64.getDecoder().decode(block.group(1).strip());
  }

  UnusableFileException damaged() {
    return new UnusableFileException(file, "the key is damaged", "Copy it again");
  }
}
