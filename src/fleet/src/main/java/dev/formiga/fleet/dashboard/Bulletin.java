package dev.formiga.fleet.dashboard;

import dev.formiga.fleet.broadcast.RunPhase;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/**
 * What the leading broadcaster tells those who watch it. Times are seconds on its own clock.
 *
 * @param digest that of the controller that its next frame will name
 * @param problem what is wrong with the broadcaster, as a clause, or an empty text
 * @param designedFor the agents that the controller was designed for, by class. A fleet that is not
 *     mixed has one class, whose name is empty
 * @param figures its counters, which the page shows as they are
 * @param alerts what is wrong with the readings, or with what they show
 */
record Bulletin(
    double time,
    RunPhase phase,
    String digest,
    LastFrame lastFrame,
    String problem,
    Map<String, Double> designedFor,
    Map<String, Double> figures,
    List<Alert> alerts,
    List<WatchedValue> values) {
  /** The topic of bulletins and pictures, below the fleet's own. */
  static final String TOPIC = "bulletin";

  /** Any message on this topic asks the leader for them. */
  static final String REQUEST_TOPIC = "bulletin/ask";

  static final int MAX_BYTES = 1 << 19;

  /** A bulletin holds at most this many charts, and as many alerts. */
  static final int MAX_LISTED = 12;

  /**
   * The frame that the broadcaster sent last, for a page that opens between two frames.
   *
   * @param message no bytes if it has sent none
   * @param next when the next frame is due
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record LastFrame(byte[] message, double sent, double next) {}

  /** Reads a bulletin, or throws {@link IllegalArgumentException} if the object is none. */
  static Bulletin read(JsonFields fields) {
    return new Bulletin(
        fields.number("time"),
        RunPhase.valueOf(fields.text("phase")),
        fields.text("digest"),
        new LastFrame(
            Base64.getDecoder().decode(fields.text("frame")),
            fields.number("frameSent"),
            fields.number("nextFrame")),
        fields.text("problem"),
        fields.numbers("designedFor"),
        fields.numbers("figures"),
        fields.objects("alerts").stream().limit(MAX_LISTED).map(Alert::read).toList(),
        fields.objects("values").stream().limit(MAX_LISTED).map(WatchedValue::read).toList());
  }

  Map<String, Object> data() {
    return Map.ofEntries(
        Map.entry("time", time),
        Map.entry("phase", phase.name()),
        Map.entry("digest", digest),
        Map.entry("frame", lastFrame.message),
        Map.entry("frameSent", lastFrame.sent),
        Map.entry("nextFrame", lastFrame.next),
        Map.entry("problem", problem),
        Map.entry("designedFor", designedFor),
        Map.entry("figures", figures),
        Map.entry("alerts", alerts.stream().map(Alert::data).toList()),
        Map.entry("values", values.stream().map(WatchedValue::data).toList()));
  }
}
