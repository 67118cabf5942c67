package dev.formiga.control.export.c;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;

/** Writes the pieces of C source. Users' text enters only as string literals and plain names. */
final class CSource {
  private static final int COLUMNS = 96;

  private final Writer out;
  private final Set<String> parts = new HashSet<>();
  private final Set<String> namedPositions = new HashSet<>();

  CSource(Writer out) {
    this.out = out;
  }

  void line(String text) throws IOException {
    out.write(text);
    out.write('\n');
  }

  void define(String name, Object value) throws IOException {
    line("#define FORMIGA_" + name + " " + value);
  }

  /** Copies one of the fixed parts, which lie beside this class, unless it is there already. */
  void part(String name) throws IOException {
    if (!parts.add(name)) return;
    try (InputStream in = Objects.requireNonNull(CSource.class.getResourceAsStream(name + ".h"))) {
      line("\n" + new String(in.readAllBytes(), UTF_8).strip());
    }
  }

  void ints(String name, int count, IntUnaryOperator value) throws IOException {
    array("int32_t", name, count, i -> Integer.toString(value.applyAsInt(i)));
  }

  void reals(String name, int count, IntToDoubleFunction value) throws IOException {
    array("formiga_real", name, count, i -> Double.toString(value.applyAsDouble(i)));
  }

  /** Defines an initializer of strings, and a number for each name that C can spell. */
  void names(String list, String prefix, List<String> names) throws IOException {
    line("#define FORMIGA_" + list + " { \\");
    for (String name : names) line("  " + literal(name) + ", \\");
    line("}");
    positions(prefix, names);
  }

  /** Defines each name's position, if C can spell the name and it is not defined yet. */
  void positions(String prefix, List<String> names) throws IOException {
    for (int i = 0; i < names.size(); i++) {
      String macro = prefix + names.get(i);
      boolean spelled = prefix.matches("\\w+") && names.get(i).matches("\\w{1,50}");
      if (spelled && namedPositions.add(macro)) define(macro, i);
    }
  }

  /** Octal escapes cannot run on into the next character, and leave no trigraph. */
  private static String literal(String text) {
    StringBuilder literal = new StringBuilder("\"");
    for (byte code : text.getBytes(UTF_8)) {
      boolean plain = code >= ' ' && code <= '~' && "\"\\?".indexOf(code) < 0;
      if (plain) literal.append((char) code);
      else literal.append('\\').append(Integer.toOctalString(512 | (code & 0xFF)).substring(1));
    }
    return literal.append('"').toString();
  }

  private void array(String type, String name, int count, IntFunction<String> value)
      throws IOException {
    out.write("\nstatic const " + type + " formiga_" + name + "[] FORMIGA_FLASH = {");
    int column = COLUMNS;
    for (int i = 0; i < Math.max(1, count); i++) { // C has no empty arrays
      String text = i < count ? value.apply(i) : "0";
      if (column + text.length() >= COLUMNS) {
        out.write("\n ");
        column = 0;
      }
      out.append(' ').append(text).append(',');
      column += text.length() + 2;
    }
    line("\n};");
  }
}
