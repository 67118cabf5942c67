package dev.formiga.fleet.payload;

import dev.formiga.runtime.Controller;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.Space;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/**
 * One message from a sensor: named numbers, and names for discrete values. Any may be missing.
 *
 * @param values a finite {@code Double} or a {@code String} under each key, or a list of them under
 *     {@code blocked}
 * @param time when it arrived, in nanoseconds on the broadcaster's clock
 */
public record Reading(Map<String, ?> values, long time) {
  /** The longest message. */
  public static final int MAX_BYTES = 1 << 16;

  /** The key of a fleet's mean output, which feedback corrects. */
  public static final String OUTPUT = "output";

  /** The key of the time at which the reading was taken. */
  public static final String TIME = "time";

  private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d+)?");

  /** The key of a state that is given by name. */
  private static final String STATE = "state";

  /** The key of the actions that an agent cannot take now. */
  private static final String BLOCKED = "blocked";

  /** This class is loaded on first use, so that readings made in memory need no parser. */
  private static final class Json {
    static final JsonFactory FACTORY = new JsonFactory();
  }

  /** The reading of a sensor that sees a point of a space exactly. */
  public static Reading of(Space space, double[] point, long time) {
    Map<String, Object> values = new HashMap<>();
    for (int i = 0; i < point.length; i++) {
      Object value = space instanceof NamedSpace ? space.describe(point) : (Object) point[i];
      values.put(space.variables().get(i), value);
    }
    return new Reading(values, time);
  }

  /**
   * Reads one JSON object, or returns null if the message is anything else, repeats a key or is too
   * long. True and false are 1 and 0; nulls, lists and inner objects are left out, except under
   * {@code blocked}.
   */
  public static @Nullable Reading parse(byte[] message, long time) {
    if (message.length > MAX_BYTES) return null;
    try (JsonParser json = Json.FACTORY.createParser(ObjectReadContext.empty(), message)) {
      if (json.nextToken() != JsonToken.START_OBJECT) return null;
      Map<String, Object> values = new HashMap<>();
      for (String key = json.nextName(); key != null; key = json.nextName()) {
        json.nextToken();
        Object value = key.equals(BLOCKED) ? valueOrList(json) : value(json);
        if (value instanceof Double number && !Double.isFinite(number)) return null;
        if (value != null && values.put(key, value) != null) return null;
      }
      return json.nextToken() == null ? new Reading(values, time) : null;
    } catch (JacksonException e) {
      return null;
    }
  }

  /** What is neither a number nor a name is kept as an empty name, which no action has. */
  private static @Nullable Object valueOrList(JsonParser json) {
    if (json.currentToken() == JsonToken.VALUE_NULL) return null;
    if (json.currentToken() != JsonToken.START_ARRAY)
      return Objects.requireNonNullElse(value(json), "");
    List<Object> items = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY)
      items.add(Objects.requireNonNullElse(value(json), ""));
    return items;
  }

  private static @Nullable Object value(JsonParser json) {
    JsonToken token = json.currentToken();
    if (token == JsonToken.VALUE_STRING) return json.getString();
    if (token.isNumeric()) return json.getDoubleValue();
    if (token.isBoolean()) return token == JsonToken.VALUE_TRUE ? 1.0 : 0.0;
    json.skipChildren();
    return null;
  }

  /** The number under a key, or NaN if there is none. */
  public double number(String key) {
    return values.get(key) instanceof Double number ? number : Double.NaN;
  }

  /**
   * Its age by its own {@code time}, which is 0 if it gives none and NaN if that is no stamp. A
   * stamp in whole seconds stands for any moment of that second.
   */
  public double secondsOld(long wallMillis) {
    Object stamp = values.get(TIME);
    if (stamp == null) return 0;
    double seconds = stamp instanceof Double number ? number : parseStamp(stamp.toString().strip());
    double age = wallMillis / 1e3 - seconds;
    return seconds == Math.rint(seconds) && age > 0 ? Math.max(0, age - 1) : age;
  }

  /** Seconds since 1970. A stamp with no offset is in this host's zone. */
  private static double parseStamp(String text) {
    if (NUMBER.matcher(text).matches()) return Double.parseDouble(text);
    String iso = text.replaceFirst(" ", "T").replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2");
    try {
      TemporalAccessor parsed =
          DateTimeFormatter.ISO_DATE_TIME
              .withLocale(Locale.ROOT)
              .parseBest(iso, ZonedDateTime::from, LocalDateTime::from);
      Instant instant =
          parsed instanceof LocalDateTime local
              ? local.atZone(ZoneId.systemDefault()).toInstant()
              : Instant.from(parsed);
      return instant.getEpochSecond() + instant.getNano() / 1e9;
    } catch (DateTimeParseException e) {
      return Double.NaN;
    }
  }

  /** The name under a key, or null if there is none. A number counts as the name it spells. */
  public @Nullable String name(String key) {
    Object value = values.get(key);
    if (value instanceof Double number) return Space.format(number);
    return value instanceof String name ? name : null;
  }

  /**
   * Marks the actions that it lists under {@code blocked}, each by its name or, where the action is
   * one number, by that number. A single name counts as a list of one.
   *
   * @param blocked an entry for each of the controller's actions
   * @return false if it lists something that is not an action, so that it cannot be trusted
   */
  public boolean markBlocked(Controller controller, boolean[] blocked) {
    Object given = values.get(BLOCKED);
    if (given == null) return true;
    if (!(given instanceof List<?>) && controller.states().variables().contains(BLOCKED))
      return true;
    for (Object item : given instanceof List<?> list ? list : List.of(given)) {
      int action = indexOf(controller.actions(), item);
      if (action < 0) return false;
      blocked[action] = true;
    }
    return true;
  }

  private static int indexOf(Space actions, Object item) {
    int named = actions.indexOf(item instanceof Double n ? Space.format(n) : item.toString());
    if (named >= 0 || actions instanceof NamedSpace || actions.dimension() != 1) return named;
    double value = item instanceof Double number ? number : actions.valueOf(0, item.toString());
    return actions.locate(new double[] {value});
  }

  /**
   * Writes the coordinates that it gives of a point in a space, and NaN for the rest. A named or
   * Boolean state may be given by name, and a place on a map by {@code x} and {@code y}.
   *
   * @return whether it gives any
   */
  public boolean locate(Space space, double[] point) {
    boolean named = space instanceof NamedSpace;
    String name = name(named ? space.variables().get(0) : STATE);
    int index = name == null ? -1 : space.indexOf(name);
    if (index >= 0) {
      space.point(index, point, 0);
      return true;
    }
    boolean any = false;
    for (int i = 0; i < space.dimension(); i++) {
      point[i] = named ? Double.NaN : coordinate(space, i);
      any |= !Double.isNaN(point[i]);
    }
    if (space instanceof CellSpace map && Double.isNaN(point[0] + point[1]))
      any |= map.setPosition(point, number("x"), number("y"));
    return any;
  }

  /**
   * A variable's value, given as a number or by its name, or NaN if there is none. A variable with
   * named values is never rounded, since a number between them, such as a heading in radians, means
   * something else.
   */
  private double coordinate(Space space, int variable) {
    String key = space.variables().get(variable);
    if (values.get(key) instanceof String name) return space.valueOf(variable, name);
    double value = number(key);
    return space.valueNames(variable).isEmpty() || value == Math.rint(value) ? value : Double.NaN;
  }
}
