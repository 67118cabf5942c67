package dev.formiga.cli;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.Topics;
import dev.formiga.runtime.Actuator;
import dev.formiga.runtime.Agent;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/** Writes agents' actions as lines of JSON, many at a time. It serves the agents' thread. */
final class ActionLines {
  private static final int BATCH = 1 << 14;

  private final PrintWriter out;
  private final @Nullable Link link;
  private final StringBuilder text = new StringBuilder();
  private volatile boolean broken;

  /** One agent's actuator. */
  final class Pen implements Actuator {
    private final String id;
    @Nullable Agent agent;

    private Pen(String id) {
      this.id = id;
    }

    @Override
    public void apply(long step, double[] action, boolean safe) {
      begin(id, step);
      point(Objects.requireNonNull(Objects.requireNonNull(agent).controller()).actions(), action);
      end(safe);
    }

    @Override
    public void release(long step) {
      begin(id, step);
      text.append("null");
      end(true);
    }
  }

  /** Lines that are also published, if there is a link. */
  ActionLines(PrintWriter out, @Nullable Link link) {
    this.out = out;
    this.link = link;
  }

  Pen actuator(String id) {
    return new Pen(id);
  }

  void flush() {
    if (text.isEmpty()) return;
    String lines = text.toString();
    text.setLength(0);
    out.write(lines);
    out.flush();
    if (link != null) link.send(Topics.ACTION, lines.getBytes(StandardCharsets.UTF_8));
    broken = System.out.checkError(); // a PrintStream keeps its failures from the writer above it
  }

  /** Whether standard output was closed at its other end. Any thread may ask. */
  boolean isBroken() {
    return broken;
  }

  private void begin(String id, long step) {
    text.append("{\"agent\": \"")
        .append(id)
        .append("\", \"t\": ")
        .append(step)
        .append(", \"action\": ");
  }

  private void end(boolean safe) {
    text.append(", \"safe\": ").append(safe).append("}\n");
    if (text.length() >= BATCH) flush();
  }

  private void point(Space actions, double[] action) {
    if (actions instanceof NamedSpace) {
      quote(actions.describe(action));
      return;
    }
    for (int i = 0; i < action.length; i++) {
      text.append(i == 0 ? "{" : ", ");
      quote(actions.variables().get(i));
      text.append(": ");
      if (action[i] == (int) action[i]) text.append((int) action[i]);
      else text.append(Space.format(action[i]));
    }
    text.append(action.length == 0 ? "{}" : "}");
  }

  private void quote(String name) {
    JsonStringEncoder.getInstance().quoteAsString(name, text.append('"'));
    text.append('"');
  }
}
