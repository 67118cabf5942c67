package dev.formiga.control.yaml;

import dev.formiga.control.internal.input.Limits;
import dev.formiga.runtime.codec.Decoder;
import dev.formiga.runtime.codec.Encoder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The binary form in which a controller file holds a tree of scenario keys. docs/controller-file.md
 * gives it byte by byte.
 */
final class StoredTree {
  private static final int TEXT = 1;
  private static final int NUMBER = 2;
  private static final int LIST = 3;
  private static final int NUMBERS = 4;
  private static final int MAP = 5;

  /**
   * Resolving the names of files, a class's and then a table's, adds this many levels to a tree.
   */
  private static final int ADDED_LEVELS = 7;

  private StoredTree() {}

  /** Writes a String, a Double, a double[], a List of such values, or a Map from names to them. */
  static void write(Object value, Encoder out) throws IOException {
    if (value instanceof Double number) {
      out.i32(NUMBER);
      out.f64(number);
    } else if (value instanceof double[] numbers) {
      out.i32(NUMBERS);
      out.f64s(numbers);
    } else if (value instanceof List<?> items) {
      out.i32(LIST);
      out.i32(items.size());
      for (Object item : items) write(item, out);
    } else if (value instanceof Map<?, ?> entries) {
      out.i32(MAP);
      out.i32(entries.size());
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        out.text((String) entry.getKey());
        write(entry.getValue(), out);
      }
    } else {
      out.i32(TEXT);
      out.text((String) value);
    }
  }

  /**
   * Reads what {@link #write} wrote. Messages about the tree's values cite {@code name}.
   *
   * @throws IllegalArgumentException if the bytes are malformed
   */
  static Node read(String name, Decoder in) {
    return read(Path.of(name), in, "", 1);
  }

  private static Node read(Path name, Decoder in, String path, int level) {
    Decoder.require(level <= Limits.YAML_NESTING + ADDED_LEVELS, "its values nest too deeply");
    return switch (in.i32()) {
      case TEXT -> new Node(name, Node.STORED, path, in.text(), null, null);
      case NUMBER -> number(name, path, in.f64());
      case NUMBERS ->
          new Node(name, Node.STORED, path, null, new NumberList(name, path, in.f64s()), null);
      case LIST -> {
        List<Node> items = new ArrayList<>();
        for (int left = in.count(Long.BYTES); left > 0; left--)
          items.add(read(name, in, path, level + 1));
        yield new Node(name, Node.STORED, path, null, items, null);
      }
      case MAP -> {
        Map<String, Node> entries = new LinkedHashMap<>();
        for (int left = in.count(Long.BYTES); left > 0; left--) {
          String key = in.text();
          entries.put(key, read(name, in, path.isEmpty() ? key : path + "." + key, level + 1));
        }
        yield new Node(name, Node.STORED, path, null, null, entries);
      }
      default -> throw new IllegalArgumentException("it has an unknown kind of value");
    };
  }

  private static Node number(Path name, String path, double value) {
    String text = value == (int) value ? Integer.toString((int) value) : Double.toString(value);
    return new Node(name, Node.STORED, path, text, null, null);
  }

  /** A list of numbers that makes a node for one only when asked, so that tables stay small. */
  static final class NumberList extends AbstractList<Node> {
    private final Path name;
    private final String path;
    private final double[] values;

    private NumberList(Path name, String path, double[] values) {
      for (double value : values) Decoder.require(Double.isFinite(value), "a number is not finite");
      this.name = name;
      this.path = path;
      this.values = values;
    }

    double[] values() {
      return values.clone();
    }

    @Override
    public Node get(int index) {
      return number(name, path, values[index]);
    }

    @Override
    public int size() {
      return values.length;
    }
  }
}
