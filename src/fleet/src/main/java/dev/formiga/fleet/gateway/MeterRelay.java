package dev.formiga.fleet.gateway;

import dev.formiga.agent.transport.Topics;
import dev.formiga.agent.transport.Transport;
import dev.formiga.control.wiring.WiredInput;
import java.math.BigDecimal;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.jr.ob.JSON;

/**
 * Passes each message of a meter on to the broadcaster, once, as a reading with its time. It never
 * repeats one, so a meter that falls silent does so for the broadcaster too.
 */
public final class MeterRelay {
  private record MeterInput(WiredInput input, InputDecoder decoder, InputWarnings warnings) {}

  private final Map<String, List<MeterInput>> byTopic;

  /** Refuses an entry whose {@code values} are not numbers. */
  public MeterRelay(List<WiredInput> meter) {
    byTopic =
        meter.stream()
            .map(
                input ->
                    new MeterInput(
                        input,
                        new InputDecoder(input, VariableText.NUMBER, Map.of()),
                        new InputWarnings(input)))
            .collect(Collectors.groupingBy(each -> each.input().topic()));
  }

  /** Adds the meter's topics to a router, which is to be subscribed on the given bus. */
  public void listen(TopicRouter router, DeviceBus bus, Transport fleet, InstantSource clock) {
    byTopic.forEach(
        (topic, inputs) ->
            router.add(
                topic,
                "",
                message -> {
                  Map<String, Object> reading = values(inputs, message);
                  if (reading.isEmpty()) return;
                  long millis = clock.millis() - delay(bus) / 1_000_000;
                  reading.put("time", BigDecimal.valueOf(millis, 3));
                  fleet.send(Topics.SENSOR, JSON.std.asBytes(reading));
                }));
  }

  /** The usual time between pings is no delay, but any time beyond it shows a stall. */
  private static long delay(DeviceBus bus) {
    return Math.max(bus.roundTrip(), bus.maxDelay() - DeviceBus.MAX_PROBE_INTERVAL);
  }

  private static Map<String, Object> values(List<MeterInput> inputs, DeviceMessage message) {
    Map<String, Object> values = new LinkedHashMap<>();
    for (MeterInput each : inputs) {
      String text = message.text(each.input().field());
      if (text == null) {
        each.warnings().onMissing(message);
        continue;
      }
      double value = each.decoder().decode(text);
      each.warnings().onValue(message, value);
      if (!Double.isNaN(value)) values.put(each.input().name(), value);
    }
    return values;
  }
}
