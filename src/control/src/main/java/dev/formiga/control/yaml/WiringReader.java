package dev.formiga.control.yaml;

import dev.formiga.control.internal.files.IdFile;
import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.wiring.WiredInput;
import dev.formiga.control.wiring.WiredOutput;
import dev.formiga.control.wiring.Wiring;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Reads the file that tells a gateway how to reach its devices. */
public final class WiringReader {
  private static final int MAX_DEVICES = 100_000;
  private static final int MAX_ID_FILE_BYTES = 8 << 20;
  private static final int MAX_DECIMALS = 12;
  private static final int DEFAULT_DECIMALS = 6;
  private static final double DEFAULT_MANUAL_SECONDS = 3600;

  /** Times are kept in nanoseconds, which hold far more than this year of seconds. */
  private static final double MAX_SECONDS = 366 * 86_400;

  private final ErrorCollector problems = new ErrorCollector();

  private WiringReader() {}

  /** Reads a wiring, and refuses it with the line of each problem. */
  @SuppressWarnings("exports") // Only Formiga's own gateway takes a wiring.
  public static Wiring read(Path file) {
    return new WiringReader().wiring(Node.read(file).allow("meter", "devices"));
  }

  private Wiring wiring(Node root) {
    List<WiredInput> meter = entries(root, "meter", WiringReader::meter);
    if (!meter.isEmpty() && !root.has("devices")) {
      problems.throwIfAny();
      return new Wiring(root, meter, List.of(), List.of(), List.of(), 0, 0);
    }
    Node devices =
        problems.require(
            () -> root.get("devices").allow("ids", "read", "write", "manual", "retry"));
    List<String> ids = problems.read(() -> ids(devices.get("ids")), List.of());
    List<WiredInput> reads = entries(devices, "read", WiringReader::deviceInput);
    List<WiredOutput> writes = entries(devices, "write", WiringReader::output);
    double manual = problems.read(() -> seconds(devices, "manual", DEFAULT_MANUAL_SECONDS), 0.0);
    double retry = problems.read(() -> seconds(devices, "retry", 0), 0.0);
    problems.throwIfAny();
    return new Wiring(devices, meter, ids, reads, writes, manual, retry);
  }

  private <T> List<T> entries(Node parent, String key, BiFunction<String, Node, T> reader) {
    List<T> read = new ArrayList<>();
    if (!parent.has(key)) return read;
    problems
        .read(parent.get(key)::entries, Map.<String, Node>of())
        .forEach((name, node) -> problems.check(() -> read.add(reader.apply(name, node))));
    return List.copyOf(read);
  }

  private static List<String> ids(Node node) {
    List<String> ids =
        node.isMap()
            ? IdFile.read(node.allow("file").get("file").toFile(), MAX_ID_FILE_BYTES)
            : node.items().stream().map(WiringReader::text).toList();
    if (node.isList() && ids.size() == 1 && ids.get(0).contains(";"))
      throw node.error("semicolons do not part the items of a list", "Put commas between the ids");
    if (ids.isEmpty()) throw node.error(node.path() + " names no device", "List their ids");
    Limits.require(node.place(), ids.size(), MAX_DEVICES, "devices", "Use several gateways");
    return ids;
  }

  /** Text for a device, which would silently ignore a topic or a payload in curly quotes. */
  private static String text(Node node) {
    String text = node.text();
    if (text.matches("(?s)[“„‘].*[”“’]")) throw YamlTypos.curlyQuotes(node.place());
    return text;
  }

  private static WiredInput meter(String name, Node node) {
    if (name.equals("time"))
      throw node.error("the gateway gives each reading its time", "Leave this entry out");
    return input(name, node.allow("topic", "field", "scale", "offset", "values"));
  }

  private static WiredInput deviceInput(String name, Node node) {
    return input(name, node.allow("topic", "field", "stale", "scale", "offset", "values"));
  }

  private static WiredInput input(String name, Node node) {
    double scale = node.numberOr("scale", 1);
    if (scale == 0) throw node.get("scale").error("a scale of 0 leaves no value", "Leave it out");
    return new WiredInput(
        name,
        node,
        text(node.get("topic")),
        node.find("field").map(WiringReader::field).orElse(List.of()),
        seconds(node, "stale", 0),
        scale,
        node.numberOr("offset", 0),
        node.find("values").map(WiringReader::texts).orElse(Map.of()));
  }

  private static List<String> field(Node node) {
    if (node.isList()) return node.items().stream().map(Node::text).toList();
    List<String> keys = List.of(text(node).split("\\.", -1));
    if (!keys.contains("")) return keys;
    throw node.error(
        node.path() + " has an empty key",
        "Join the keys with full stops, as in ENERGY.Power, or list them");
  }

  private static WiredOutput output(String name, Node node) {
    node.allow("topic", "payload", "decimals", "timer");
    Node payload = node.find("payload").orElse(null);
    boolean listed = payload != null && payload.isMap();
    String template = payload == null || listed ? Wiring.VALUE : text(payload);
    if (!template.contains(Wiring.VALUE))
      throw node.get("payload")
          .error(
              "this payload is the same for every action",
              "Put " + Wiring.VALUE + " in it, or give one for each value, as in {0: OFF, 1: ON}");
    return new WiredOutput(
        name,
        node,
        text(node.get("topic")),
        listed ? texts(node.get("payload")) : Map.of(),
        template,
        node.find("decimals").map(n -> n.integer(0, MAX_DECIMALS)).orElse(DEFAULT_DECIMALS),
        seconds(node, "timer", 0));
  }

  private static Map<String, String> texts(Node node) {
    if (node.entries().isEmpty()) throw node.error(node.path() + " is empty", "Leave it out");
    Map<String, String> texts = new LinkedHashMap<>();
    node.entries().forEach((key, value) -> texts.put(key, text(value)));
    return texts;
  }

  private static double seconds(Node parent, String key, double otherwise) {
    double seconds = parent.find(key).map(TimeReader::seconds).orElse(otherwise);
    if (seconds <= MAX_SECONDS) return seconds;
    throw parent.get(key).error(parent.get(key).path() + " is over a year", "Give a shorter time");
  }
}
