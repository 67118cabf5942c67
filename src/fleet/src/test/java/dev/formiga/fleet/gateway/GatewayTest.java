package dev.formiga.fleet.gateway;

import static dev.formiga.fleet.gateway.DeviceCondition.DISOBEYING;
import static dev.formiga.fleet.gateway.DeviceCondition.MANUAL;
import static dev.formiga.fleet.gateway.DeviceCondition.SERVED;
import static dev.formiga.fleet.gateway.DeviceCondition.SILENT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.io.InputException;
import dev.formiga.control.yaml.WiringReader;
import dev.formiga.runtime.wire.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.jr.ob.JSON;

class GatewayTest {
  private static final String UNCONFIRMED =
      """
      devices:
        ids: [a]
        write: {compressor: {topic: "set/{id}", payload: {0: OFF, 1: ON}}}
        manual: 5 min
        read:
          temp: {topic: "temp/{id}", stale: 1 h}
      """;
  private static final String CONFIRMED = UNCONFIRMED + "    compressor: {topic: \"is/{id}\"}\n";
  private static final List<String> ON = List.of("set/a ON");
  private static final List<String> OFF = List.of("set/a OFF");
  private static final List<String> NOTHING = List.of();

  @TempDir Path folder;

  private Path wiring(String text) throws IOException {
    return Files.writeString(folder.resolve("wiring.yaml"), text);
  }

  /** A rig whose one device is cold, and has just been switched on. */
  private GatewayRig heating(String wiring) throws IOException {
    GatewayRig rig = new GatewayRig(wiring(wiring));
    rig.publish("temp/a", "17");
    assertEquals(ON, rig.step());
    return rig;
  }

  private static List<String> minutes(GatewayRig rig, int count) {
    List<String> commands = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      commands.addAll(rig.pass(60));
      commands.addAll(rig.step());
    }
    return commands;
  }

  @Test
  void aCommandIsSentOnChangeAndAfterALostConnection() throws IOException {
    GatewayRig rig = heating(UNCONFIRMED);
    assertEquals(NOTHING, minutes(rig, 3));
    rig.reconnect();
    assertEquals(ON, minutes(rig, 1));
    rig.connected = false;
    rig.publish("temp/a", "22");
    assertEquals(NOTHING, minutes(rig, 1));
    assertEquals(1, rig.gateway.unsent());
    rig.reconnect();
    assertEquals(OFF, rig.pass(1));
  }

  @Test
  void aStopAndALackOfFramesGiveTheSafeAction() throws IOException {
    assertEquals(OFF, heating(UNCONFIRMED).frame(Frame.Kind.STOPPED));
    GatewayRig rig = heating(UNCONFIRMED);
    assertEquals(NOTHING, rig.pass(179));
    assertEquals(OFF, rig.pass(2));
  }

  @Test
  void anUnconfirmedCommandIsRepeatedAndThenCounted() throws IOException {
    GatewayRig rig = heating(CONFIRMED);
    assertEquals(Collections.nCopies(2, "set/a ON"), rig.pass(59));
    assertEquals(1, rig.count(DISOBEYING));
    assertEquals(ON, rig.pass(1));
    rig.publish("is/a", "on");
    assertEquals(1, rig.count(SERVED));
    assertEquals(NOTHING, rig.step());
    assertEquals(NOTHING, minutes(rig, 3));
  }

  @Test
  void aDeviceThatIsSwitchedByHandIsLeftAloneForAWhile() throws IOException {
    GatewayRig rig = heating(CONFIRMED);
    rig.publish("is/a", "ON");
    rig.pass(30);
    rig.publish("is/a", "OFF");
    assertEquals(1, rig.count(MANUAL));
    assertEquals(NOTHING, rig.pass(30));
    assertEquals(NOTHING, rig.step());
    assertEquals(NOTHING, minutes(rig, 4));
    assertTrue(minutes(rig, 1).contains("set/a ON"));
  }

  @Test
  void aLateAnswerToAnEarlierCommandIsNoSwitchByHand() throws IOException {
    GatewayRig rig = heating(CONFIRMED);
    rig.publish("is/a", "OFF");
    assertEquals(OFF, rig.frame(Frame.Kind.STOPPED));
    rig.pass(30);
    rig.publish("is/a", "ON");
    assertEquals(0, rig.count(MANUAL));
    assertEquals(OFF, rig.pass(1));
  }

  @Test
  void aSilentDeviceLosesItsCommandAndIsThenLeftAlone() throws IOException {
    GatewayRig rig = heating(CONFIRMED.replace("1 h", "150 s"));
    rig.publish("is/a", "ON");
    assertEquals(NOTHING, minutes(rig, 2));
    assertEquals(OFF, minutes(rig, 5));
    assertEquals(1, rig.count(SILENT));
    rig.publish("temp/a", "17", true);
    assertEquals(NOTHING, minutes(rig, 1));
    rig.publish("temp/a", "17");
    assertTrue(minutes(rig, 1).contains("set/a ON"));
  }

  @Test
  void aReadingThatWaitedInAQueueIsStaleAndTheGatewaySaysSo() throws IOException {
    GatewayRig rig = new GatewayRig(wiring(UNCONFIRMED.replace(", stale: 1 h", "")));
    rig.maxDelay = 181 * GatewayRig.SECOND;
    rig.publish("temp/a", "17");
    assertEquals(NOTHING, rig.step());
    assertEquals(1, rig.count(SILENT));
    assertTrue(String.valueOf(rig.gateway.problem()).contains("overloaded"));
    rig.maxDelay = 0;
    rig.publish("temp/a", "17");
    assertEquals(ON, rig.step());
    assertNull(rig.gateway.problem());
  }

  @Test
  void aNewReadingDoesNotReviveACommandThatWasDecidedBeforeAStall() throws IOException {
    GatewayRig rig = heating(CONFIRMED);
    rig.stall(181);
    rig.publish("temp/a", "22");
    assertEquals(NOTHING, rig.pollGatewayAlone());
    assertEquals(OFF, rig.pass(0));
  }

  /** The reading is believed for 180 s, and is 120 s old when the agent decides on it. */
  @Test
  void aCommandThatWaitedIsSentOnlyIfItWillArriveWhileItsReadingIsFresh() throws IOException {
    for (int roundTrip : List.of(29, 31)) {
      GatewayRig rig = new GatewayRig(wiring(UNCONFIRMED.replace(", stale: 1 h", "")));
      rig.publish("temp/a", "17");
      rig.pass(120);
      rig.connected = false;
      rig.step();
      rig.pass(30);
      rig.publish("temp/a", "22");
      rig.roundTrip = roundTrip * GatewayRig.SECOND;
      rig.reconnect();
      assertEquals(roundTrip < 30 ? ON : NOTHING, rig.pass(0));
    }
  }

  /** A rig with steps of 15 minutes and no fixed safe action, whose broker is 300 ms away. */
  private GatewayRig slowRig() throws IOException {
    String scenario =
        GatewayRig.HEATER
            .replace("1 min", "15 min")
            .replace("safe_action: {compressor: 0}", "safe_action: nominal");
    String timed = UNCONFIRMED.replace("1 h", "10 min").replace("ON}}}", "ON}, timer: 15 min}}");
    GatewayRig rig = new GatewayRig(wiring(timed), GatewayRig.design(scenario), SavedDevices.NONE);
    rig.period = 900 * GatewayRig.SECOND;
    rig.roundTrip = 600_000_000;
    rig.maxDelay = rig.roundTrip + DeviceBus.MAX_PROBE_INTERVAL;
    return rig;
  }

  @Test
  void aSlowButHealthyFleetIsNeverHeldBack() throws IOException {
    GatewayRig rig = slowRig();
    rig.publish("temp/a", "17");
    rig.pass(299);
    List<String> sent = new ArrayList<>();
    for (int report = 0; report < 12; report++) {
      if (report % 3 == 0) sent.addAll(rig.step());
      sent.addAll(rig.pass(1));
      rig.publish("temp/a", "17");
      sent.addAll(rig.pass(299));
      assertEquals(1, rig.count(SERVED));
      assertNull(rig.gateway.problem());
    }
    assertEquals(Collections.nCopies(13, "set/a ON"), sent);
  }

  @Test
  void aCommandThatIsHeldBackIsReportedAndLeavesAsSoonAsTheDelayEnds() throws IOException {
    GatewayRig rig = slowRig();
    rig.publish("temp/a", "17");
    rig.roundTrip = 3 * rig.period;
    assertEquals(NOTHING, rig.step());
    assertEquals(NOTHING, rig.pass(30));
    assertTrue(String.valueOf(rig.gateway.problem()).contains("too late"));
    rig.roundTrip = 0;
    assertEquals(ON, rig.pass(0));
    assertNull(rig.gateway.problem());
  }

  @Test
  void aDeviceThatWasSilentForAMomentHasItsTimerRenewedAgain() throws IOException {
    GatewayRig rig = slowRig();
    rig.publish("temp/a", "17");
    assertEquals(ON, rig.step());
    assertEquals(ON, rig.pass(600));
    assertEquals(1, rig.count(SILENT));
    rig.publish("temp/a", "17");
    assertEquals(ON, rig.pass(1));
  }

  @Test
  void aTimerIsRenewedAndItsEndIsNoSwitchByHand() throws IOException {
    GatewayRig rig = heating(CONFIRMED.replace("ON}}}", "ON}, timer: 3 min}}"));
    rig.publish("is/a", "ON");
    assertEquals(Collections.nCopies(6, "set/a ON"), minutes(rig, 6));
    rig.connected = false;
    minutes(rig, 4);
    rig.reconnect();
    assertEquals(ON, rig.pass(1));
    rig.publish("is/a", "OFF");
    assertEquals(0, rig.count(MANUAL));
  }

  @Test
  void aNumberMayBeBareQuotedOrNested() throws IOException {
    Map<String, String> cold =
        Map.of(
            " 17.2\n", "",
            "\"17\"", "",
            "{\"a\": {\"b\": \"1.7e1\"}}", "field: a.b,",
            "{\"a\": [30, 17]}", "field: a.1,",
            "{\"x.y\": {\"a\": 17}}", "field: [x.y, \"{id}\"],",
            "2901.5", "scale: 0.1, offset: -273.15,",
            "chilly", "values: {Chilly: 16},");
    for (Map.Entry<String, String> each : cold.entrySet()) {
      GatewayRig rig =
          new GatewayRig(wiring(UNCONFIRMED.replace("stale:", each.getValue() + " stale:")));
      rig.publish("temp/a", each.getKey());
      assertEquals(ON, rig.step(), each.getKey());
    }
  }

  @Test
  void whatIsNoNumberLeavesNoValue() throws IOException {
    for (String value : List.of("null", "true", "\"17,5\"", "\"NaN\"", "1e999", "[17]", "17,")) {
      GatewayRig rig = new GatewayRig(wiring(UNCONFIRMED.replace("stale:", "field: t, stale:")));
      rig.publish("temp/a", "{\"t\": 17}");
      rig.publish("temp/a", "{\"battery\": 3}");
      assertEquals(ON, rig.step());
      rig.publish("temp/a", "{\"t\": " + value + "}");
      assertEquals(OFF, rig.pass(1), value);
      assertEquals(1, rig.count(SILENT));
    }
  }

  @Test
  void idsStayText() throws IOException {
    List<String> ids = List.of("007", "1.10", "no", "hall/Küche 2", "$1 {value}");
    GatewayRig rig =
        new GatewayRig(
            wiring(UNCONFIRMED.replace("[a]", "[007, 1.10, no, hall/Küche 2, \"$1 {value}\"]")));
    ids.forEach(id -> rig.publish("temp/" + id, "17"));
    assertEquals(ids.stream().map(id -> "set/" + id + " ON").toList(), rig.step());
  }

  /** The test keeps its own count of the rest, from the commands alone. */
  @Test
  void aCarriedLockOutHoldsThroughRestarts() throws IOException {
    Path wiring = wiring(UNCONFIRMED);
    DeviceStore store = new DeviceStore(folder, "ward", wiring, InstantSource.fixed(Instant.EPOCH));
    GatewayRig rig = new GatewayRig(wiring);
    SplittableRandom random = new SplittableRandom(4);
    boolean running = false;
    int stoppedAt = -3;
    int held = 0;
    for (int t = 0; t < 120; t++) {
      boolean cold = random.nextInt(3) > 0;
      rig.publish("temp/a", cold ? "17" : "22");
      boolean expected = cold && t - stoppedAt >= 3;
      if (cold && !expected) held++;
      List<String> commands = rig.step();
      if (running && !expected) stoppedAt = t;
      if (!commands.isEmpty()) running = commands.equals(ON);
      assertEquals(expected, running, "step " + t);
      rig.pass(60);
      if (random.nextInt(4) > 0) continue;
      store.save(rig.gateway);
      rig = new GatewayRig(wiring, GatewayRig.LAW, store.load());
    }
    assertTrue(held > 10);
  }

  @Test
  void aLockOutIsNoShorterWhenTheDeviceIsStoppedBetweenSteps() throws IOException {
    for (int stopAfter : List.of(1, 20, 40, 59)) {
      GatewayRig rig = heating(UNCONFIRMED);
      rig.pass(stopAfter);
      rig.publish("temp/a", "unavailable");
      assertEquals(OFF, rig.pass(0));
      rig.publish("temp/a", "17");
      int rested = 60 - stopAfter;
      for (rig.pass(rested); !rig.step().equals(ON) && rested < 600; rested += 60) rig.pass(60);
      // A step counts as whole from four fifths of a period.
      assertTrue(rested >= 168 && rested <= 240, stopAfter + " s, then " + rested + " s");
    }
  }

  @Test
  void anOldReportThatCrossesACommandStartsNoLockOut() throws IOException {
    GatewayRig rig = heating(CONFIRMED);
    rig.publish("is/a", "OFF");
    rig.pass(1);
    rig.publish("is/a", "ON");
    rig.pass(59);
    assertEquals(NOTHING, rig.step());
  }

  @Test
  void aSwitchByHandOutlastsARestartAndADamagedStoreIsIgnored() throws IOException {
    GatewayRig rig = heating(CONFIRMED);
    rig.publish("is/a", "ON");
    rig.publish("is/a", "OFF");
    Path state = folder.resolve("state");
    DeviceStore store = new DeviceStore(state, "ward", wiring(CONFIRMED), InstantSource.system());
    store.saveIfDue(rig.gateway);
    assertEquals(1, new GatewayRig(wiring(CONFIRMED), GatewayRig.LAW, store.load()).count(MANUAL));
    try (Stream<Path> files = Files.list(state)) {
      Files.writeString(files.findFirst().orElseThrow(), "cut");
    }
    assertEquals(SavedDevices.NONE, store.load());
  }

  @Test
  void aWiringThatCannotWorkIsRefusedByLine() throws IOException {
    assertRefused("[a]", "[a, a]", ":2:", "twice");
    assertRefused("[a]", "[a+]", ":2:", "no MQTT topic");
    assertRefused("set/{id}", "temp/{id}", ":3:", "both read and written");
    assertRefused("set/{id}", "formiga/ward/frame", ":3:", "fleet's own");
    assertRefused("set/{id}", "set/{ID}", ":3:", "placeholder");
    assertRefused("0: OFF, ", "", ":3:", "has no");
    assertRefused("temp: {", "tmp: {", ":6:", "temp");
    assertRefused("temp: {", "rest: {", ":5:", "is not read");
    assertRefused(
        "[a]\n  write: {compressor: {topic: \"set/{id}",
        "[a, b]\n  write: {compressor: {topic: \"set",
        ":3:",
        "both take");
  }

  private void assertRefused(String from, String to, String... words) throws IOException {
    Path wiring = wiring(UNCONFIRMED.replace(from, to));
    String message = assertThrows(InputException.class, () -> new GatewayRig(wiring)).getMessage();
    for (String word : words) assertTrue(message.contains(word), message);
  }

  @Test
  void aReleaseMustFitTheWiring() throws IOException {
    Gateway gateway = heating(UNCONFIRMED).gateway;
    gateway.prepare(GatewayRig.design(GatewayRig.HEATER.replace("< 19", "< 20")));
    String noisy =
        GatewayRig.HEATER.replace("heating: compressor", "heating: {mean: compressor, std: 1}");
    assertThrows(InputException.class, () -> gateway.prepare(GatewayRig.design(noisy)));
  }

  @Test
  void aTitleAboveTheIdsIsRefusedUnlessTheyHaveAHeader() throws IOException {
    Path wiring = wiring(UNCONFIRMED.replace("[a]", "{file: ids.txt}"));
    Path file = folder.resolve("ids.txt");
    for (String title :
        List.of("Plugs of Elm Street", "Street 7\nsaved on 4 May\n", "elm7:", "street", "Name")) {
      Files.writeString(file, "\n" + title + "\nhouse1\nhouse2\n");
      String message =
          assertThrows(InputException.class, () -> WiringReader.read(wiring)).getMessage();
      assertTrue(message.contains("ids.txt:2:") && message.contains("a title"), message);
      Files.writeString(file, title + "\nid\nhouse1\nhouse2\n");
      assertEquals(List.of("house1", "house2"), WiringReader.read(wiring).ids());
    }
    for (String ids :
        List.of("Living room", "Living room,Hall,Guest room", "hall,attic,room2", "A4F0,0031")) {
      Files.writeString(file, ids.replace(',', '\n'));
      assertEquals(List.of(ids.split(",", -1)), WiringReader.read(wiring).ids());
    }
  }

  @Test
  void tenThousandDevicesShareOneSubscription() throws IOException {
    Files.write(
        folder.resolve("ids.txt"), IntStream.range(0, 10_000).mapToObj(i -> "p" + i).toList());
    GatewayRig rig = new GatewayRig(wiring(UNCONFIRMED.replace("[a]", "{file: ids.txt}")));
    for (int i = 1; i < 10_000; i++) rig.publish("temp/p" + i, i % 2 == 0 ? "22" : "17");
    assertEquals(1, rig.handlers.size());
    assertEquals(5000, rig.step().stream().filter(command -> command.endsWith("ON")).count());
    assertEquals(1, rig.count(SILENT));
  }

  @Test
  void theShippedWiringsReadTheirMakersMessagesAndSetTheirTimers() {
    assertEquals(
        "cmnd/house1/Backlog TimedPower1 900000,ON",
        switchOn(
            "tasmota",
            "tele/house1/SENSOR {\"DS18B20\":{\"Id\":\"01\",\"Temperature\":17.1},\"TempUnit\":\"C\"}",
            "stat/house1/POWER ON"));
    String shelly =
        switchOn(
            "shelly",
            "shellies/house1-room/status/temperature:0 {\"id\":0,\"tC\":17.1,\"tF\":62.8}",
            "shellies/house1/status/switch:0 {\"id\":0,\"source\":\"MQTT\",\"output\":true}");
    assertEquals(
        Map.of("id", 0, "on", true, "toggle_after", 900),
        JSON.std.mapFrom(shelly.replace("shellies/house1/rpc ", "")).get("params"));
    String zigbee =
        switchOn(
            "zigbee2mqtt",
            "zigbee2mqtt/house1-room {\"battery\":97,\"temperature\":17.1}",
            "zigbee2mqtt/house1 {\"linkquality\":80,\"state\":\"ON\"}");
    assertEquals(
        900, JSON.std.mapFrom(zigbee.replace("zigbee2mqtt/house1/set ", "")).get("on_time"));
  }

  private static String switchOn(String maker, String reading, String confirmation) {
    Path root = Path.of(System.getProperty("formiga.root"));
    GatewayRig rig = new GatewayRig(root.resolve("config/wiring/" + maker + ".yaml"));
    rig.publish(reading.split(" ", 2)[0], reading.split(" ", 2)[1]);
    List<String> commands = rig.step();
    assertFalse(commands.isEmpty(), maker);
    rig.publish(confirmation.split(" ", 2)[0], confirmation.split(" ", 2)[1]);
    assertEquals(NOTHING, rig.pass(59), maker);
    return commands.get(0);
  }
}
