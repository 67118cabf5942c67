package dev.formiga.control.model;

import dev.formiga.control.internal.input.ErrorCollector;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.yaml.Node;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A scenario's {@code simulation.faults}.
 *
 * @param outage the steps with no broadcaster
 * @param restart the step at which the broadcaster's process is replaced, or −1
 */
public record Faults(Link link, Crew crew, Outage outage, int restart, Sensing sensing) {
  /** Nothing goes wrong. */
  public static final Faults NONE =
      new Faults(
          new Link(0, 1, 0, 0, 0),
          new Crew(0, 0, 0, 0),
          new Outage(0, -1),
          -1,
          new Sensing(null, null, 0));

  /** The keys that it may have. */
  public static final List<String> KEYS =
      List.of(
          "loss", "burst", "delay", "repeat", "reorder", "dead", "stuck", "late", "outage",
          "restart", "sensor");

  private static final int LONGEST_DELAY = 10_000;

  /**
   * What happens to frames on their way to each agent.
   *
   * @param loss the chance that one is lost
   * @param burst the mean number lost in a row, or 1 if each is lost on its own
   * @param delay the steps that each takes
   * @param repeat the chance that one arrives a second time
   * @param reorder the chance that one arrives after later ones
   */
  public record Link(double loss, double burst, int delay, double repeat, double reorder) {
    /** Whether two agents may hear different things. */
    public boolean isRandom() {
      return loss > 0 || repeat > 0 || reorder > 0;
    }
  }

  /**
   * The shares of agents that misbehave.
   *
   * @param dead give the safe action throughout
   * @param stuck repeat their first action
   * @param late hear nothing before a step drawn evenly from 1 to {@code joinBy}
   */
  public record Crew(double dead, double stuck, double late, int joinBy) {}

  /** The steps from {@code first} to {@code last}, of which there may be none. */
  public record Outage(int first, int last) {
    /** Whether it includes the step. */
    public boolean covers(int step) {
      return step >= first && step <= last;
    }
  }

  /**
   * What happens to readings. Noise and bias are one number, or a number for each reading's name.
   *
   * @param noise the standard deviation of a normal error
   * @param bias a constant error
   * @param dropout the chance that a reading is missing
   */
  public record Sensing(@Nullable Node noise, @Nullable Node bias, double dropout) {
    /** Whether it changes any reading. */
    public boolean any() {
      return noise != null || bias != null || dropout > 0;
    }
  }

  /** Whether anything goes wrong. */
  public boolean any() {
    return link.isRandom()
        || link.delay > 0
        || crew.dead + crew.stuck + crew.late > 0
        || outage.last >= 0
        || restart >= 0
        || sensing.any();
  }

  public static Faults read(Node node) {
    ErrorCollector problems = new ErrorCollector();
    problems.check(() -> node.allow(KEYS));
    Faults read =
        new Faults(
            problems.read(() -> link(node), NONE.link),
            problems.read(() -> crew(node), NONE.crew),
            problems.read(
                () -> node.find("outage").map(Faults::outage).orElse(NONE.outage), NONE.outage),
            problems.read(
                () -> node.find("restart").map(step -> step.integer(1, Limits.HORIZON)).orElse(-1),
                -1),
            problems.read(
                () -> node.find("sensor").map(Faults::sensing).orElse(NONE.sensing), NONE.sensing));
    problems.throwIfAny();
    return read;
  }

  private static Link link(Node node) {
    double loss = chance(node, "loss");
    double burst = node.find("burst").map(given -> given.number(1, Limits.HORIZON)).orElse(1.0);
    if (burst > 1 && !node.has("loss"))
      throw node.get("burst")
          .error("burst needs loss, the share of frames lost", "Add it, as in loss: 0.1");
    if (burst > 1 && loss < 1 && loss > burst / (burst + 1)) {
      throw node.get("burst")
          .error(
              "bursts this short cannot lose that many frames",
              "Give a burst of at least " + Numbers.show(loss / (1 - loss)));
    }
    int delay = node.find("delay").map(given -> given.integer(0, LONGEST_DELAY)).orElse(0);
    return new Link(loss, burst, delay, chance(node, "repeat"), chance(node, "reorder"));
  }

  private static Crew crew(Node node) {
    Optional<Node> late = node.find("late").map(given -> given.allow("share", "by"));
    Crew crew =
        new Crew(
            chance(node, "dead"),
            chance(node, "stuck"),
            late.map(given -> given.get("share").number(0, 1)).orElse(0.0),
            late.map(given -> given.get("by").integer(1, Limits.HORIZON)).orElse(0));
    if (crew.dead + crew.stuck + crew.late <= 1 + 1e-9) return crew;
    throw node.error(
        "the shares of dead, stuck and late agents add up to more than 1", "Lower them");
  }

  private static Outage outage(Node node) {
    List<Node> ends = node.items();
    if (ends.size() != 2)
      throw node.error(node.path() + " must be two steps", "Write it as [first, last]");
    int first = ends.get(0).integer(0, Integer.MAX_VALUE);
    return new Outage(first, ends.get(1).integer(first, Integer.MAX_VALUE));
  }

  private static Sensing sensing(Node node) {
    node.allow("noise", "bias", "dropout");
    return new Sensing(
        errors(node, "noise", given -> given.number(0, Double.POSITIVE_INFINITY)),
        errors(node, "bias", Node::number),
        chance(node, "dropout"));
  }

  /** Checks one number or a number for each name, and returns null if all are 0. */
  private static @Nullable Node errors(Node parent, String key, Function<Node, Double> number) {
    Node node = parent.find(key).orElse(null);
    if (node == null) return null;
    List<Double> sizes =
        node.isMap()
            ? node.entries().values().stream().map(number).toList()
            : List.of(number.apply(node));
    return sizes.stream().allMatch(size -> size == 0) ? null : node;
  }

  private static double chance(Node node, String key) {
    return node.find(key).map(given -> given.number(0, 1)).orElse(0.0);
  }
}
