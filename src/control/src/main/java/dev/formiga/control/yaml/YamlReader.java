package dev.formiga.control.yaml;

import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Builds {@link Node}s from the YAML parser's events, so that limits apply while it reads. */
final class YamlReader {
  private final Path file;
  private final Iterator<Event> events;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private long values;
  private int deepest;

  private record Anchored(Node node, long values, int levels) {}

  private YamlReader(Path file, Iterator<Event> events) {
    this.file = file;
    this.events = events;
  }

  static Node read(Path file) {
    return parse(file, text(file));
  }

  /** A file's text, in the encoding that its byte-order mark names, or else in UTF-8. */
  static String text(Path file) {
    Limits.requireFile(file, Limits.TEXT_BYTES);
    StringWriter text = new StringWriter();
    try (InputStream in = Files.newInputStream(file)) {
      new YamlUnicodeReader(in).transferTo(text);
    } catch (CharacterCodingException e) {
      throw notText(file, "this is not UTF-8 text");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** The parser's events for some YAML. */
  static Iterator<Event> events(Reader source) {
    LoadSettings settings =
        LoadSettings.builder().setCodePointLimit(Limits.TEXT_BYTES).setBufferSize(1 << 16).build();
    return new ParserImpl(settings, new StreamReader(settings, source));
  }

  static Node parse(Path file, String yaml) {
    YamlTypos.requirePlainSpaces(file, yaml);
    try {
      return new YamlReader(file, events(new StringReader(yaml))).root();
    } catch (MarkedYamlEngineException e) {
      int line = e.getProblemMark().map(Mark::getLine).orElse(0) + 1;
      YamlTypos.explain(file, yaml, line);
      String context =
          e.getContextMark()
              .map(mark -> ", " + e.getContext() + " from line " + (mark.getLine() + 1))
              .orElse("");
      throw new InputException(
          file + ":" + line,
          "this is not valid YAML: " + e.getProblem() + context,
          "Indent with spaces, close every bracket, and quote text that holds any of : , # ! & *");
    } catch (YamlEngineException e) {
      throw notText(file, "this is not YAML text: " + e.getMessage());
    }
  }

  private static InputException notText(Path file, String cause) {
    return new InputException(
        file.toString(), cause, "Check that it is the right file, and save it as UTF-8");
  }

  private Node root() {
    events.next(); // the stream's start
    if (events.next().getEventId() == Event.ID.StreamEnd) {
      throw new InputException(
          file.toString(), "the file is empty", "Start from an example: formiga init equations");
    }
    Node root = node(events.next(), "", 1);
    events.next(); // the document's end
    Event after = events.next();
    if (after.getEventId() != Event.ID.StreamEnd)
      throw error(after, "a second YAML document starts here", "Keep one to a file");
    return root;
  }

  private Node node(Event event, String path, int level) {
    if (event instanceof AliasEvent alias) {
      Anchored anchored = anchors.get(alias.getAlias().getValue());
      if (anchored == null)
        throw error(
            event,
            "the alias *" + alias.getAlias() + " has no finished anchor before it",
            "Define the anchor first, or put the text in quotes");
      count(event, anchored.values(), level + anchored.levels());
      return anchored.node();
    }
    long valuesBefore = values;
    int deepestBefore = deepest;
    deepest = 0;
    count(event, 1, level);
    Node node =
        switch (event.getEventId()) {
          case SequenceStart -> new Node(file, line(event), path, null, items(path, level), null);
          case MappingStart -> new Node(file, line(event), path, null, null, entries(path, level));
          default -> scalar((ScalarEvent) event, path);
        };
    if (((NodeEvent) event).getAnchor().isPresent()) {
      anchors.put(
          ((NodeEvent) event).getAnchor().get().getValue(),
          new Anchored(node, values - valuesBefore, deepest - level));
    }
    deepest = Math.max(deepest, deepestBefore);
    return node;
  }

  private Node scalar(ScalarEvent event, String path) {
    if (event.getTag().isPresent() && !event.getTag().get().startsWith("tag:")) {
      throw error(
          event,
          "YAML reads the \"!\" that starts " + path + " as a tag",
          "Put the whole value in quotes");
    }
    return new Node(file, line(event), path, event.getValue(), null, null);
  }

  private List<Node> items(String path, int level) {
    List<Node> items = new ArrayList<>();
    // Nothing else would notice that a signal has too many items.
    boolean isSignal = path.startsWith("signals.") || path.startsWith("simulation.truth.");
    boolean spaced = false;
    @Nullable Event before = null;
    @Nullable Event fraction = null;
    for (Event event = events.next();
        event.getEventId() != Event.ID.SequenceEnd;
        event = events.next()) {
      items.add(node(event, path, level + 1));
      if (isSignal && before != null) {
        spaced |= YamlTypos.gap(before, event) > 1;
        if (YamlTypos.areOneNumber(before, event)) fraction = event;
      }
      before = event;
    }
    if (spaced && fraction != null)
      throw error(
          fraction,
          path + " is ambiguous: a comma with no space after it could be a decimal comma",
          "Write decimal points, and put a space after every comma");
    return items;
  }

  private Map<String, Node> entries(String path, int level) {
    Map<String, Node> entries = new LinkedHashMap<>();
    List<Node> merged = new ArrayList<>();
    @Nullable Event before = null;
    for (Event event = events.next();
        event.getEventId() != Event.ID.MappingEnd;
        event = events.next()) {
      String key = node(event, path, level + 1).text();
      String below = path.isEmpty() || path.length() > 200 ? key : path + "." + key;
      Event given = events.next();
      Node value = node(given, below, level + 1).at(line(event));
      boolean empty = given instanceof ScalarEvent scalar && scalar.getValue().isEmpty();
      if (empty && before != null && YamlTypos.areOneNumber(before, event))
        throw error(
            event,
            "the comma before "
                + Names.quote(key)
                + " ends a value, so it cannot be a decimal comma",
            "Write a decimal point");
      before = given;
      if (key.equals("<<")) {
        merged.addAll(value.oneOrMore());
      } else if (entries.put(key, value) != null) {
        throw error(event, "the key " + Names.quote(key) + " is repeated", "Keep one of them");
      }
    }
    for (Node source : merged) source.entries().forEach(entries::putIfAbsent);
    return entries;
  }

  private void count(Event event, long more, int level) {
    values += more;
    deepest = Math.max(deepest, level);
    if (values > Limits.YAML_VALUES) {
      throw error(
          event,
          "the file, with its aliases expanded, is past the limit of "
              + Limits.YAML_VALUES
              + " values",
          "Move large tables to CSV or .npy files");
    }
    if (level > Limits.YAML_NESTING) {
      throw error(
          event,
          "nesting is past the limit of " + Limits.YAML_NESTING + " levels",
          "Check the brackets and the indentation");
    }
  }

  private InputException error(Event event, String cause, String fix) {
    return new InputException(file + ":" + line(event), cause, fix);
  }

  private static int line(Event event) {
    return event.getStartMark().map(Mark::getLine).orElse(0) + 1;
  }
}
