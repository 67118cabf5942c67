package dev.formiga.cli.lines;

import dev.formiga.agent.transport.Topics;
import dev.formiga.agent.transport.Transport;
import dev.formiga.runtime.Actuator;
import dev.formiga.runtime.Agent;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns agents' actions into lines of JSON, and hands them on many at a time. */
public final class ActionLines {
  /** How many characters are gathered before they are handed on. */
  static final int BATCH = 1 << 14;

  private static final String SAFE = ", \"safe\": true";

  private final Consumer<String> output;
  private final @Nullable Transport transport;
  private final StringBuilder text = new StringBuilder();
  private String time = "";

  /** Writes the lines to an output, and also publishes them if a transport is given. */
  public ActionLines(Consumer<String> output, @Nullable Transport transport) {
    this.output = output;
    this.transport = transport;
  }

  /** Whether any of these lines is a safe one. Quotes within names are escaped, so none matches. */
  static boolean hasSafeLine(String lines) {
    return lines.contains(SAFE);
  }

  /** The beginning of a line, which names its agent. An id holds no comma. */
  static String agentOf(String line) {
    return line.substring(0, line.indexOf(','));
  }

  /** The actuator of the agent with an id. That agent is asked for only once it acts. */
  public Actuator actuator(String id, Supplier<Agent> agent) {
    return new Actuator() {
      @Override
      public void apply(long step, double[] action, boolean safe) {
        append(id, agent.get(), step, action, safe);
      }

      @Override
      public void release(long step) {
        append(id, agent.get(), step, null, true);
      }
    };
  }

  /** Hands on the lines that have gathered. */
  public synchronized void flush() {
    if (text.isEmpty()) return;
    String lines = text.toString();
    text.setLength(0);
    output.accept(lines);
    if (transport != null) transport.send(Topics.ACTION, lines.getBytes(StandardCharsets.UTF_8));
  }

  private synchronized void append(
      String id, Agent agent, long step, double @Nullable [] action, boolean safe) {
    if (text.isEmpty()) time = BigDecimal.valueOf(System.currentTimeMillis(), 3).toPlainString();
    text.append("{\"agent\": \"").append(id).append("\", \"t\": ").append(step);
    text.append(", \"action\": ");
    if (action == null) text.append("null");
    else ActionJson.append(text, Objects.requireNonNull(agent.controller()).actions(), action);
    text.append(safe ? SAFE : ", \"safe\": false").append(", \"time\": ").append(time);
    if (safe) text.append(", \"reason\": \"").append(agent.safeReason().text()).append('"');
    text.append("}\n");
    if (text.length() >= BATCH) flush();
  }
}
