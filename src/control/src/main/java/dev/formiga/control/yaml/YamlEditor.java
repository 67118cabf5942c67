package dev.formiga.control.yaml;

import java.io.StringReader;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;

/** Replaces some values in YAML text with scalars, and leaves every other character as it is. */
final class YamlEditor {
  /** A comment, with the spaces before it and any line break before those. */
  private static final Pattern COMMENT = Pattern.compile("(?:\\R[ \\t]*+|[ \\t]++)#.*");

  /** The parser counts its places in code points. */
  private final int[] text;

  private final Iterator<Event> events;
  private final IdentityHashMap<Node, String> scalars;
  private final StringBuilder edited = new StringBuilder();

  /** The place up to which the text is in {@link #edited}. */
  private int copied;

  /** The place at which the last scalar, alias or bracket ended. */
  private int end;

  private YamlEditor(String yaml, IdentityHashMap<Node, String> scalars) {
    text = yaml.codePoints().toArray();
    events = YamlReader.events(new StringReader(yaml));
    this.scalars = scalars;
  }

  /** Takes the text, the tree that was read from it, and the YAML to put in place of some nodes. */
  static String replace(String yaml, Node root, IdentityHashMap<Node, String> scalars) {
    YamlEditor editor = new YamlEditor(yaml, scalars);
    editor.events.next(); // the stream's start
    editor.events.next(); // the document's start
    editor.visit(editor.events.next(), root);
    return editor.edited.append(editor.between(editor.copied, editor.text.length)).toString();
  }

  /** Passes over one value, which starts with the event. The node is null if none stands for it. */
  private void visit(Event event, @Nullable Node node) {
    String scalar = node == null ? null : scalars.get(node);
    if (scalar != null) replace(event, scalar);
    else if (event.getEventId() == Event.ID.MappingStart) visitEntries(node);
    else if (event.getEventId() == Event.ID.SequenceStart) visitItems(node);
    else end = endOf(event);
  }

  private void visitEntries(@Nullable Node map) {
    for (Event key = events.next(); !closes(key); key = events.next()) {
      visit(key, null);
      String name = key instanceof ScalarEvent scalar ? scalar.getValue() : "";
      Node value = map == null || !map.isMap() ? null : map.entries().get(name);
      // The entries under a merge key are the map's own.
      visit(events.next(), name.equals("<<") ? map : value);
    }
  }

  private void visitItems(@Nullable Node list) {
    int index = 0;
    for (Event item = events.next(); !closes(item); item = events.next())
      visit(item, list == null ? null : list.item(index++));
  }

  /** Whether the event ends a map or a list. Only one in brackets ends with a character. */
  private boolean closes(Event event) {
    if (event.getEventId() != Event.ID.MappingEnd && event.getEventId() != Event.ID.SequenceEnd)
      return false;
    if (endOf(event) > startOf(event)) end = endOf(event);
    return true;
  }

  /**
   * A value that stood on lines of its own is put beside its key, and the comments that were within
   * it follow it.
   */
  private void replace(Event event, String scalar) {
    boolean isBlock = event instanceof CollectionStartEvent start && !start.isFlow();
    int from = startOf(event);
    if (isBlock) from = end + between(end, from).indexOf(':') + 1;
    visit(event, null);
    edited.append(between(copied, from)).append(isBlock ? " " : "");
    if (!(event instanceof AliasEvent))
      ((NodeEvent) event)
          .getAnchor()
          .ifPresent(name -> edited.append('&').append(name).append(' '));
    edited.append(scalar);
    String replaced = between(from, end);
    if (event instanceof CollectionStartEvent) {
      String comments =
          String.join("", COMMENT.matcher(replaced).results().map(MatchResult::group).toList());
      edited.append(comments);
      // What followed the value on its last line must not become part of a comment.
      boolean endsLine = end == text.length || text[end] == '\n' || text[end] == '\r';
      if (!comments.isEmpty() && !endsLine) edited.append(lastLineAsSpaces(replaced));
    } else if (replaced.endsWith("\n")) {
      edited.append('\n'); // A block scalar holds the end of its last line.
    }
    copied = end;
  }

  private static String lastLineAsSpaces(String replaced) {
    String lineBreak = replaced.contains("\r\n") ? "\r\n" : "\n";
    return lineBreak + " ".repeat(replaced.length() - replaced.lastIndexOf('\n') - 1);
  }

  private String between(int from, int to) {
    return new String(text, from, to - from);
  }

  private static int startOf(Event event) {
    return event.getStartMark().orElseThrow().getIndex();
  }

  private static int endOf(Event event) {
    return event.getEndMark().orElseThrow().getIndex();
  }
}
