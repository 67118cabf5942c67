package dev.formiga.agent.transport;

import java.util.regex.Pattern;

/** A fleet's topics. A {@link Transport} takes and gives them without the fleet's prefix. */
public final class Topics {
  /** One frame a step, from the broadcaster. */
  public static final String FRAME = "frame";

  /** Readings as JSON objects, for the broadcaster. */
  public static final String SENSOR = "sensor";

  /** A live reference value, for the broadcaster. */
  public static final String REFERENCE = "reference";

  /** The operator's last order, retained. */
  public static final String ORDER = "order";

  /** The run's progress, retained by the broadcaster for the one that takes over. */
  public static final String CHECKPOINT = "checkpoint";

  /** The controller's stub, which has no law, retained by a broadcaster that sends the law. */
  public static final String OUTLINE = "outline";

  /** Agents' actions as JSON lines, if they are asked to publish them. */
  public static final String ACTION = "action";

  /** What {@link #isName} allows, in words. */
  public static final String NAME_RULE = "1 to 64 letters, digits, hyphens and underscores";

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_-]{1,64}");

  private Topics() {}

  /** Whether a text may be a fleet's name or an id: one level of a topic on every broker. */
  public static boolean isName(String text) {
    return NAME.matcher(text).matches();
  }

  /**
   * Returns the prefix of a fleet's MQTT topics. A simulated fleet has a first level of its own, so
   * no subscription or access rule that was written for real fleets matches its topics.
   *
   * @throws IllegalArgumentException if that is not a name
   */
  public static String prefix(String fleet, boolean simulated) {
    if (!isName(fleet)) throw new IllegalArgumentException("a fleet's name is " + NAME_RULE);
    return (simulated ? "formiga-simulated/" : "formiga/") + fleet + "/";
  }
}
