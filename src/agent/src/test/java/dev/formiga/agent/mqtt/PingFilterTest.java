package dev.formiga.agent.mqtt;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.eclipse.paho.client.mqttv3.MqttMessage;
import org.eclipse.paho.client.mqttv3.internal.wire.MqttPublish;

class PingFilterTest {
  private static final byte[] PINGRESP = {(byte) 0xD0, 0};

  @Property(tries = 50, seed = "1")
  void takesOutTheAnswersAndNothingThatLooksLikeOne(@ForAll long seed) throws Exception {
    Random dice = new Random(seed);
    var sent = new ByteArrayOutputStream();
    var messages = new ByteArrayOutputStream();
    int pings = 0;
    for (int i = 0; i < 20; i++) {
      for (; dice.nextBoolean(); pings++) sent.write(PINGRESP);
      byte[] payload = new byte[dice.nextInt(1 << dice.nextInt(16))];
      Arrays.fill(payload, PINGRESP[0]);
      byte[] header = new MqttPublish("t", new MqttMessage(payload)).getHeader();
      for (var stream : Arrays.asList(sent, messages)) {
        stream.write(header);
        stream.write(payload);
      }
    }
    var slow =
        new ByteArrayInputStream(sent.toByteArray()) {
          @Override
          public synchronized int read(byte[] into, int offset, int length) {
            return super.read(into, offset, 1 + dice.nextInt(length));
          }
        };
    AtomicInteger answers = new AtomicInteger();
    assertArrayEquals(
        messages.toByteArray(), new PingFilter(slow, answers::incrementAndGet).readAllBytes());
    assertEquals(pings, answers.get());
  }
}
