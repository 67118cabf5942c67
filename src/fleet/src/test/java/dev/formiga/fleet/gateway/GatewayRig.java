package dev.formiga.fleet.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.formiga.agent.transport.Transport;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.control.yaml.WiringReader;
import dev.formiga.runtime.Agent;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.RandomStreams;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.wire.Frame;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A gateway and its agents on a virtual clock, with a bus that records the commands. */
final class GatewayRig implements DeviceBus {
  static final long SECOND = 1_000_000_000;

  /** A heater that must run below 19 degrees and must not above, and rests for three steps. */
  static final String HEATER =
      """
      plant:
        type: equations
        state:
          temp: {range: [15, 25], points: 11}
          heating: {values: [0, 1]}
          rest: {values: [0, 1, 2]}
        action: {compressor: {values: [0, 1]}}
        next:
          temp: {mean: temp, std: 0.5}
          heating: compressor
          rest: if(heating and not compressor, 2, max(rest - 1, 0))
      ideal: {action: {forbid: compressor != (temp < 19 and rest == 0)}}
      initial: {forbid: heating or rest}
      cost: compressor
      horizon: 2
      then: repeat
      period: 1 min
      safe_action: {compressor: 0}
      """;

  static final Controller LAW = design(HEATER);

  final Gateway gateway;
  final Map<String, Transport.Handler> handlers = new LinkedHashMap<>();
  boolean connected = true;
  long period = 60 * SECOND;
  long maxDelay;
  long roundTrip;

  private final Controller controller;
  private final Receiver receiver;
  private final List<Agent> agents = new ArrayList<>();
  private final List<String> commands = new ArrayList<>();
  private Runnable onConnect = () -> {};
  private long now;
  private int step;

  GatewayRig(Path wiring, Controller controller, SavedDevices saved) {
    this.controller = controller;
    receiver = new Receiver(controller, () -> now, Duration.ZERO);
    gateway = new Gateway(WiringReader.read(wiring), receiver, this, () -> now, saved);
    TopicRouter router = new TopicRouter();
    gateway.attach(
        (id, sensor, actuator) -> {
          agents.add(new Agent(receiver, sensor, actuator, RandomStreams.replay(1, id)));
          return agents.get(agents.size() - 1);
        },
        router);
    router.subscribe(this);
    agents.forEach(Agent::poll);
  }

  GatewayRig(Path wiring) {
    this(wiring, LAW, SavedDevices.NONE);
  }

  static Controller design(String scenario) {
    return Synthesizer.synthesize(ScenarioFile.parse(Path.of("s.yaml"), scenario).toScenario())
        .controller();
  }

  /** Sends the next step's frame, and returns the commands since the last call. */
  List<String> step() {
    return frame(Frame.Kind.CLOCK);
  }

  List<String> frame(Frame.Kind kind) {
    Frame frame = new Frame().from(1, 1, 1).at(step, step, period);
    step++;
    receiver.receive(
        frame.meantFor(Frame.prefix(controller.digest())).putNothing(kind).encode(), false);
    return pass(0);
  }

  /** Lets time pass, and returns the commands since the last call. */
  List<String> pass(int seconds) {
    for (int i = 0; i <= seconds; i++) {
      if (i > 0) now += SECOND;
      agents.forEach(Agent::poll);
      gateway.poll();
    }
    List<String> sent = List.copyOf(commands);
    commands.clear();
    return sent;
  }

  /** Lets time pass in which nothing runs, as on an overloaded host. */
  void stall(int seconds) {
    now += seconds * SECOND;
  }

  /** Polls the gateway before any agent has had its turn, and returns the commands. */
  List<String> pollGatewayAlone() {
    gateway.poll();
    return List.copyOf(commands);
  }

  void publish(String topic, String payload) {
    publish(topic, payload, false);
  }

  void publish(String topic, String payload, boolean retained) {
    handlers.forEach(
        (filter, handler) -> {
          if (topic.matches(Pattern.quote(filter).replace("+", "\\E[^/]+\\Q")))
            handler.handle(topic, payload.getBytes(UTF_8), retained);
        });
  }

  void reconnect() {
    connected = true;
    onConnect.run();
  }

  long count(DeviceCondition condition) {
    return gateway.counts().get(condition.key());
  }

  @Override
  public void subscribe(String filter, Transport.Handler handler) {
    handlers.put(filter, handler);
  }

  @Override
  public boolean send(String topic, byte[] message) {
    return connected && commands.add(topic + " " + new String(message, UTF_8));
  }

  @Override
  public long roundTrip() {
    return roundTrip;
  }

  @Override
  public long maxDelay() {
    return maxDelay;
  }

  @Override
  public void probe() {}

  @Override
  public boolean isConnected() {
    return connected;
  }

  @Override
  public void onConnect(Runnable task) {
    onConnect = task;
  }
}
