package dev.formiga.control.yaml;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.files.Cells;
import dev.formiga.control.internal.files.Matrix;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A value in a YAML file, which knows where it stands. Every scalar is text until a reader asks for
 * a number, so names such as {@code 010} and {@code off} stay as typed. Each accessor refuses a
 * value of the wrong shape with an {@link InputException}.
 */
final class Node implements Location {
  /** The line of a value that comes from a controller file. */
  static final int STORED = 0;

  private final Path file;
  private final int line;
  private final String path;
  private final @Nullable String text;
  private final @Nullable List<Node> items;
  private final @Nullable Map<String, Node> entries;

  // Readers note these three as they go, for those who store or copy the scenario afterwards.
  private @Nullable Object contents;
  private boolean namesFile;
  private boolean wasFormula;

  Node(
      Path file,
      int line,
      String path,
      @Nullable String text,
      @Nullable List<Node> items,
      @Nullable Map<String, Node> entries) {
    this.file = file;
    this.line = line;
    this.path = path;
    this.text = text;
    this.items = items;
    this.entries = entries;
  }

  /** Reads a YAML file. */
  static Node read(Path file) {
    return YamlReader.read(file);
  }

  /** Reads YAML text as if it were in the given file, which need not exist. */
  static Node parse(Path file, String yaml) {
    return YamlReader.parse(file, yaml);
  }

  @Override
  public Path file() {
    return file;
  }

  @Override
  public String place() {
    return isStored() ? file.toString() : file + ":" + line;
  }

  /** Whether it comes from the model in a controller file, and not from YAML. */
  boolean isStored() {
    return line == STORED;
  }

  @Override
  public String path() {
    return path.isEmpty() ? "the file" : path;
  }

  /** Whether it is a scalar. */
  boolean isText() {
    return text != null;
  }

  /** Whether it is exactly this word. */
  boolean is(String word) {
    return word.equals(text);
  }

  /** Whether it is a list. */
  boolean isList() {
    return items != null;
  }

  /** Whether it has keys. */
  boolean isMap() {
    return entries != null;
  }

  /** The scalar, as typed. */
  String text() {
    if (text == null)
      throw error(
          path() + " must be a single value", "Write it without brackets, or put it in quotes");
    if (text.isEmpty()) throw error(path() + " is empty", "Give it a value");
    return text;
  }

  /** The scalar, which must be one of the choices. */
  String choice(String... choices) {
    if (Arrays.asList(choices).contains(text())) return text();
    throw error(
        "unknown value " + Names.quote(text()) + " for " + path(),
        Names.suggest(text(), List.of(choices)));
  }

  /** Whether it is {@code true}. It must be that or {@code false}. */
  boolean isTrue() {
    return choice("true", "false").equals("true");
  }

  /** A finite number. It may be an expression with no names, such as {@code 2*pi}. */
  double number() {
    double plain = Numbers.parse(text());
    if (Double.isFinite(plain)) return plain;
    if (text().matches("\\d++(_\\d++)++")) return Double.parseDouble(text().replace("_", ""));
    return formula().constant(Scope.EMPTY);
  }

  /** The number under a key, or {@code otherwise} if the key is absent. */
  double numberOr(String key, double otherwise) {
    return find(key).map(Node::number).orElse(otherwise);
  }

  /** A number from {@code min} to {@code max}. */
  double number(double min, double max) {
    return Checks.within(this, number(), min, max);
  }

  /** A number above 0. */
  double positive() {
    return Checks.positive(this, number());
  }

  /** A whole number from {@code min} to {@code limit}. */
  int integer(int min, int limit) {
    return Checks.whole(this, number(), min, limit);
  }

  /** The existing file that it names, relative to this one. */
  Path toFile() {
    if (isStored()) throw error(path() + " names a file", "Synthesize the controller again");
    try {
      Path named = file.resolveSibling(text());
      namesFile = true;
      if (Files.exists(named)) return named;
    } catch (InvalidPathException e) {
      throw error(path() + " is not a path", "Name a file");
    }
    throw error(
        path() + " names " + Names.quote(text()) + ", and there is no such file",
        "Give its path from this file's folder");
  }

  /** Whether a reader has taken it for the path of a file. */
  boolean namesFile() {
    return namesFile;
  }

  /** Keeps what was read from the file that it names, in a form that {@link StoredTree} takes. */
  void setContents(Object read) {
    contents = read;
  }

  /** What a controller's model holds in place of the file that it names, if a reader has said. */
  @Nullable Object contents() {
    return contents;
  }

  /** The list's items. */
  List<Node> items() {
    if (items == null) throw error(path() + " must be a list", "Write it as [a, b, c]");
    return items;
  }

  /** The items if it is a list, and otherwise just this node. */
  List<Node> oneOrMore() {
    return isList() ? items() : List.of(this);
  }

  /** The list's numbers. */
  double[] numbers() {
    if (items instanceof StoredTree.NumberList stored) return stored.values();
    double[] numbers = new double[items().size()];
    for (int i = 0; i < numbers.length; i++) numbers[i] = items().get(i).number();
    return numbers;
  }

  /** The list's numbers, of which there must be {@code count}. */
  double[] numbers(int count) {
    Checks.count(this, items().size(), count);
    return numbers();
  }

  /** A list of rows, a single number, or the matrix in the file that it names. */
  Matrix matrix() {
    if (!isText()) return Matrix.of(place(), items(), Node::place, Node::numbers);
    if (!Cells.isNumber(text())) return Matrix.read(toFile());
    return Matrix.of(place(), List.of(this), Node::place, node -> new double[] {node.number()});
  }

  /** The list's texts, of which there must be {@code count}. */
  List<String> texts(int count) {
    if (items().size() == count) return items().stream().map(Node::text).toList();
    throw error(path() + " has " + items().size() + " names", "Give " + count);
  }

  /** The keys and their values, in the file's order. */
  Map<String, Node> entries() {
    if (entries == null)
      throw error(
          path() + " must have keys", "Write it as {key: value}, with a space after the colon");
    return entries;
  }

  /** The entries under a path of keys, or none if a key is absent. */
  Map<String, Node> entriesUnder(String... keys) {
    return find(keys).map(Node::entries).orElse(Map.of());
  }

  /** Refuses every key but these, and returns this node. */
  Node allow(String... keys) {
    return allow(List.of(keys));
  }

  /** Refuses every key but these, and returns this node. */
  Node allow(Collection<String> keys) {
    Checks.keys(this, entries().keySet(), keys);
    return this;
  }

  /** The value of a key that must be there. */
  Node get(String key) {
    return find(key).orElseThrow(() -> error(path() + " has no " + Names.quote(key), "Add it"));
  }

  /** The value under a path of keys, any of which may be absent. */
  Optional<Node> find(String... keys) {
    Node node = this;
    for (int i = 0; i < keys.length && node != null; i++) node = node.entries().get(keys[i]);
    return Optional.ofNullable(node);
  }

  @Override
  public Node near(String key) {
    return entries == null ? this : entries.getOrDefault(key, this);
  }

  @Override
  public Node item(int index) {
    return items == null || index >= items.size() ? this : items.get(index);
  }

  /** Whether it has the key. */
  boolean has(String key) {
    return entries().containsKey(key);
  }

  /** Which of two keys it has. It must have exactly one. */
  String either(String first, String second) {
    if (has(first) != has(second)) return has(first) ? first : second;
    throw error(
        path()
            + (has(first) ? " has both " + first + " and " : " has neither " + first + " nor ")
            + second,
        "Give one of them");
  }

  /** A copy in which a dotted key, such as {@code swarm.agents}, has the given scalar. */
  Node with(String dottedKey, String value) {
    String[] keys = dottedKey.split("\\.", 2);
    int item = isList() ? positionOf(keys[0], this) : -1;
    Node child = isList() ? items().get(item) : childOrEmpty(keys[0], this);
    Node changed =
        keys.length == 1
            ? new Node(file, child.line, child.path, value, null, null)
            : child.with(keys[1], value);
    return isList() ? withItem(item, changed) : with(List.of(keys[0]), changed);
  }

  /**
   * Finds an item of this list by its name or its position from 1, as a key at a place gives it.
   */
  int positionOf(String key, Node place) {
    List<Node> all = items();
    for (int i = 0; i < all.size(); i++) {
      Node item = all.get(i);
      if (key.equals(Integer.toString(i + 1)) || (item.isMap() && item.near("name").is(key)))
        return i;
    }
    throw place.error(
        path + " is a list, and has no item " + Names.quote(key),
        "Give an item's name, or its position from 1 to " + all.size());
  }

  /** A copy in which a node, which may come from another file, stands under a path of keys. */
  Node with(List<String> keys, Node value) {
    String key = keys.get(0);
    Map<String, Node> changed = new LinkedHashMap<>(entries());
    List<String> rest = keys.subList(1, keys.size());
    changed.put(key, rest.isEmpty() ? value : childOrEmpty(key, value).with(rest, value));
    return new Node(file, line, path, null, null, changed);
  }

  /** The value of a key, or else an empty map that takes its file and line from another node. */
  private Node childOrEmpty(String key, Node place) {
    return find(key).orElse(new Node(place.file, place.line, pathOf(key), null, null, Map.of()));
  }

  private String pathOf(String key) {
    return path.isEmpty() ? key : path + "." + key;
  }

  /** A copy of this list with another item at a position. */
  Node withItem(int index, Node item) {
    List<Node> changed = new ArrayList<>(items());
    changed.set(index, item);
    return new Node(file, line, path, null, changed, null);
  }

  /** The number under each of its keys, in the file's order. */
  Map<String, Double> numbersByKey() {
    Map<String, Double> numbers = new LinkedHashMap<>();
    entries().forEach((key, value) -> numbers.put(key, value.number()));
    return numbers;
  }

  /** The scalar, parsed as an expression. */
  Formula formula() {
    Formula formula = Formula.parse(text(), this);
    wasFormula = true;
    return formula;
  }

  /** Whether a reader has parsed it as an expression. */
  boolean wasFormula() {
    return wasFormula;
  }

  /** A copy with no such key. */
  Node without(String key) {
    Map<String, Node> rest = new LinkedHashMap<>(entries());
    rest.remove(key);
    return new Node(file, line, path, null, null, rest);
  }

  /** A copy on another line. */
  Node at(int otherLine) {
    return new Node(file, otherLine, path, text, items, entries);
  }
}
