package dev.formiga.bench.fuzz;

import dev.formiga.agent.transport.Transport;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.wiring.WiredInput;
import dev.formiga.control.wiring.Wiring;
import dev.formiga.control.yaml.WiringReader;
import dev.formiga.fleet.gateway.DeviceBus;
import dev.formiga.fleet.gateway.Gateway;
import dev.formiga.fleet.gateway.MeterRelay;
import dev.formiga.fleet.gateway.SavedDevices;
import dev.formiga.fleet.gateway.TopicRouter;
import dev.formiga.runtime.Agent;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.RandomStreams;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.wire.Frame;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.eclipse.paho.client.mqttv3.MqttTopic;

/**
 * A gateway's wiring, and after the first zero byte, a payload for each topic that it reads. A
 * wiring that is accepted must take any payload, and use only valid topics outside the fleet's own.
 */
public final class WiringFuzzer implements DeviceBus {
  private static final Controller FRIDGES =
      Synthesizer.synthesize(
              Scenario.parse(
                  """
 period: 15 s
 horizon: 1
 then: repeat
 plant:
   type: equations
   state: {temp: {range: [2, 7], points: 6}, cooling: {values: [0, 1]}}
   action: {compressor: {values: [0, 1]}}
   next: {temp: {mean: temp + 0.5 - compressor, std: 0.5}, cooling: compressor}
 cost: (temp - 4)^2
 safe_action: nominal
 """))
          .controller();

  private final List<Transport.Handler> handlers = new ArrayList<>();

  private WiringFuzzer() {}

  /** Jazzer's entry point. */
  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    int end = 0;
    while (end < input.length && input[end] != 0) end++;
    Path file = Scratch.write("wiring.yaml", Arrays.copyOf(input, end));
    byte[] payload = Arrays.copyOfRange(input, Math.min(end + 1, input.length), input.length);
    try {
      new WiringFuzzer().serve(WiringReader.read(file), payload);
    } catch (InputException refused) {
      Scratch.requireFileName(refused);
    }
  }

  private void serve(Wiring wiring, byte[] payload) {
    var unused = new MeterRelay(wiring.meter());
    if (wiring.ids().isEmpty()) return;
    Receiver receiver = new Receiver(FRIDGES, () -> 0, Duration.ZERO);
    Gateway gateway = new Gateway(wiring, receiver, this, () -> 0, SavedDevices.NONE);
    List<Agent> agents = new ArrayList<>();
    TopicRouter router = new TopicRouter();
    gateway.attach(
        (id, sensor, actuator) -> {
          agents.add(new Agent(receiver, sensor, actuator, RandomStreams.replay(1, id)));
          return agents.get(agents.size() - 1);
        },
        router);
    router.subscribe(this);
    for (String id : wiring.ids()) {
      for (WiredInput read : wiring.reads())
        handlers.forEach(handler -> handler.handle(read.topic(id), payload, false));
    }
    Frame frame = new Frame().from(1, 1, 1).at(0, 0, receiver.period());
    receiver.receive(frame.meantFor(receiver.digest()).putTilt(0).encode(), false);
    agents.forEach(Agent::poll);
    gateway.poll();
  }

  @Override
  public void subscribe(String filter, Transport.Handler handler) {
    MqttTopic.validate(filter, true);
    handlers.add(handler);
  }

  @Override
  public boolean send(String topic, byte[] message) {
    MqttTopic.validate(topic, false);
    if (topic.startsWith("formiga/")) throw new AssertionError("a command on " + topic);
    return true;
  }

  @Override
  public long roundTrip() {
    return 0;
  }

  @Override
  public long maxDelay() {
    return 0;
  }

  @Override
  public void probe() {}

  @Override
  public boolean isConnected() {
    return true;
  }

  @Override
  public void onConnect(Runnable task) {}
}
