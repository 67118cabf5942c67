package dev.formiga.cli.lines;

import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Agent;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.Sensor;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads agents' states from lines of JSON. A line is for the agent that its {@code agent} names, or
 * for all. One that cannot be read is skipped, and leaves a lone agent without a state.
 */
public final class StateLines {
  private static final String AGENT = "agent";

  private final Receiver receiver;
  private final PrintWriter err;
  private final Map<String, JsonSensor> sensors = new HashMap<>();

  private long skipped;
  private long nextWarning = 1;

  /** One agent's sensor. */
  private final class JsonSensor implements Sensor {
    private final Supplier<Agent> agent;
    private volatile @Nullable Reading latest;

    JsonSensor(Supplier<Agent> agent) {
      this.agent = agent;
    }

    @Override
    public boolean read(double[] state) {
      Controller controller = agent.get().controller();
      return controller != null && read(state, new boolean[controller.actions().size()]);
    }

    @Override
    public boolean read(double[] state, boolean[] blocked) {
      Reading reading = latest;
      Controller controller = agent.get().controller();
      return reading != null
          && controller != null
          && System.nanoTime() - reading.time() <= receiver.timeout()
          && reading.locate(controller.states(), state)
          && reading.markBlocked(controller, blocked);
    }
  }

  public StateLines(Receiver receiver, PrintWriter err) {
    this.receiver = receiver;
    this.err = err;
  }

  /** The sensor of the agent with an id. That agent is asked for only once it reads. */
  public Sensor sensor(String id, Supplier<Agent> agent) {
    return sensors.computeIfAbsent(id, unused -> new JsonSensor(agent));
  }

  /** Reads on a thread of its own until the input ends. The last states then go stale. */
  public void follow(InputStream in) {
    Thread reader = new Thread(() -> readAll(in), "formiga-states");
    reader.setDaemon(true);
    reader.start();
  }

  private void readAll(InputStream in) {
    try {
      InputLines.read(in, this::take);
    } catch (IOException e) {
      err.println("standard input: " + e.getMessage());
    }
  }

  private void take(long number, byte[] bytes) {
    Reading reading = Reading.parse(bytes, System.nanoTime());
    if (reading == null) {
      if (sensors.size() == 1) sensors.values().forEach(sensor -> sensor.latest = null);
      warn(number, "it is not one JSON object of finite numbers and names");
      return;
    }
    String id = reading.name(AGENT);
    JsonSensor one = id == null ? null : sensors.get(id);
    if (id == null) sensors.values().forEach(sensor -> sensor.latest = reading);
    else if (one != null) one.latest = reading;
    else warn(number, "no agent here has that id");
    Controller controller = receiver.controller();
    if (controller == null) return;
    if (!reading.locate(controller.states(), new double[controller.states().dimension()])) {
      warn(
          number,
          "it gives no state of this controller, which has "
              + String.join(", ", controller.states().variables()));
    } else if (!reading.markBlocked(controller, new boolean[controller.actions().size()])) {
      warn(number, "its \"blocked\" is not a list of this controller's actions");
    }
  }

  /** Warns at the first line of no use, the tenth, the hundredth and so on. */
  private void warn(long line, String cause) {
    if (++skipped < nextWarning) return;
    nextWarning *= 10;
    err.println(
        "standard input:" + line + ": " + cause + ". Lines of no use so far: " + skipped + ".");
  }
}
