package dev.formiga.control.yaml;

import dev.formiga.control.internal.input.ErrorCollector;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Reads the keys of a node one by one, and gathers their problems so that one run reports all. */
final class KeyReader {
  private final Node node;
  private final ErrorCollector problems = new ErrorCollector();

  KeyReader(Node node) {
    this.node = node;
  }

  /** Notes a problem for every key but these. */
  KeyReader allow(List<String> keys) {
    problems.check(() -> node.allow(keys));
    return this;
  }

  /** Gives a key's value to a reader, if the key is there. */
  void read(String key, Consumer<Node> reader) {
    problems.check(() -> node.find(key).ifPresent(reader));
  }

  /** What a reader makes of a key's value, or {@code otherwise} if it is absent or wrong. */
  <T> T read(String key, Function<Node, T> reader, T otherwise) {
    return problems.read(() -> node.find(key).map(reader).orElse(otherwise), otherwise);
  }

  /** The problems so far, for checks that concern no single optional key. */
  ErrorCollector problems() {
    return problems;
  }

  /** Throws the problems, as one exception. */
  void throwIfAny() {
    problems.throwIfAny();
  }
}
