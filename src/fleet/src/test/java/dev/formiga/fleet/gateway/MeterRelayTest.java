package dev.formiga.fleet.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.formiga.agent.transport.Transport;
import dev.formiga.control.yaml.WiringReader;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MeterRelayTest {
  @Test
  void eachLiveNumberIsPassedOnOnceWithItsTime(@TempDir Path folder) throws IOException {
    Path wiring =
        Files.writeString(
            folder.resolve("wiring.yaml"),
            """
            meter: {power: {topic: main, field: ENERGY.Power, scale: 1000}}
            devices:
              ids: [a]
              read: {temp: {topic: temp}}
              write: {compressor: {topic: set}}
            """);
    List<String> sent = new ArrayList<>();
    Transport fleet =
        (Transport)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Transport.class},
                (proxy, send, with) ->
                    sent.add(with[0] + " " + new String((byte[]) with[1], UTF_8)));
    GatewayRig bus = new GatewayRig(wiring);
    TopicRouter router = new TopicRouter();
    new MeterRelay(WiringReader.read(wiring).meter())
        .listen(router, bus, fleet, InstantSource.fixed(Instant.ofEpochMilli(5250)));
    router.subscribe(bus);

    bus.publish("main", "{\"ENERGY\": {\"Power\": 9}}", true);
    bus.publish("main", "{\"ENERGY\": {\"Power\": \"2.5\"}}");
    bus.publish("main", "{\"ENERGY\": {\"Power\": true}}");
    bus.publish("main", "{\"Uptime\": 3}");
    assertEquals(List.of("sensor {\"power\":2500.0,\"time\":5.250}"), sent);

    bus.maxDelay = 5 * GatewayRig.SECOND;
    bus.publish("main", "{\"ENERGY\": {\"Power\": 1}}");
    assertEquals("sensor {\"power\":1000.0,\"time\":2.250}", sent.get(1));
  }
}
