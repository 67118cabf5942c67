package dev.formiga.control.model;

import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.Location;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A scenario's {@code simulation.faults}.
 *
 * @param outage the steps with no broadcaster
 * @param restart the step at which the broadcaster's process is replaced, or −1
 */
public record Faults(
    LinkFaults link, AgentFaults agents, Outage outage, int restart, SensorFaults sensing) {
  /** Nothing goes wrong. */
  public static final Faults NONE =
      new Faults(
          new LinkFaults(0, 1, 0, 0, 0),
          new AgentFaults(0, 0, 0, 0),
          new Outage(0, -1),
          -1,
          new SensorFaults(null, null, 0));

  /** The keys that it may have. */
  public static final List<String> KEYS =
      List.of(
          "loss", "burst", "delay", "repeat", "reorder", "dead", "stuck", "late", "outage",
          "restart", "sensor");

  /** The most steps that a frame may take. */
  public static final int MAX_DELAY = 10_000;

  /**
   * What happens to frames on their way to each agent.
   *
   * @param loss the probability that one is lost
   * @param burst the mean number lost in a row, or 1 if each is lost on its own
   * @param delay the steps that each takes
   * @param repeat the probability that one arrives a second time
   * @param reorder the probability that one arrives after later ones
   */
  public record LinkFaults(double loss, double burst, int delay, double repeat, double reorder) {
    /** Whether two agents may receive different frames. */
    public boolean isRandom() {
      return loss > 0 || repeat > 0 || reorder > 0;
    }

    /** Refuses values that are out of range or contradict each other, and returns this link. */
    public LinkFaults checked(Location faults) {
      Checks.within(faults.near("loss"), loss, 0, 1);
      Checks.within(faults.near("burst"), burst, 1, Limits.HORIZON);
      if (burst > 1 && loss < 1 && loss > burst / (burst + 1)) {
        throw faults
            .near("burst")
            .error(
                "bursts this short cannot lose that many frames",
                "Give a burst of at least " + Numbers.show(loss / (1 - loss)));
      }
      Checks.whole(faults.near("delay"), delay, 0, MAX_DELAY);
      Checks.within(faults.near("repeat"), repeat, 0, 1);
      Checks.within(faults.near("reorder"), reorder, 0, 1);
      return this;
    }
  }

  /**
   * The shares of agents that misbehave.
   *
   * @param dead give the safe action throughout
   * @param stuck repeat their first action
   * @param late receive no frame before a step drawn evenly from 1 to {@code joinBy}
   */
  public record AgentFaults(double dead, double stuck, double late, int joinBy) {
    /** Refuses shares that are out of range, and returns these. */
    public AgentFaults checked(Location faults) {
      Checks.within(faults.near("dead"), dead, 0, 1);
      Checks.within(faults.near("stuck"), stuck, 0, 1);
      Checks.within(faults.near("late").near("share"), late, 0, 1);
      if (late > 0) Checks.whole(faults.near("late").near("by"), joinBy, 1, Limits.HORIZON);
      if (dead + stuck + late <= 1 + 1e-9) return this;
      throw faults.error(
          "the shares of dead, stuck and late agents add up to more than 1", "Lower them");
    }
  }

  /** The steps from {@code first} to {@code last}, of which there may be none. */
  public record Outage(int first, int last) {
    /** Whether it includes the step. */
    public boolean covers(int step) {
      return step >= first && step <= last;
    }
  }

  /**
   * What happens to readings.
   *
   * @param noise the standard deviation of a normal error
   * @param bias a constant error
   * @param dropout the probability that a reading is missing
   */
  public record SensorFaults(
      @Nullable ReadingError noise, @Nullable ReadingError bias, double dropout) {
    /** Whether it changes any reading. */
    public boolean any() {
      return noise != null || bias != null || dropout > 0;
    }
  }

  /**
   * The size of an error in readings.
   *
   * @param size the size for every continuous reading, if {@code byName} is empty
   * @param byName the size for each reading that has the error
   * @param text the sizes as the user wrote them, as in "0.1 on level"
   */
  public record ReadingError(
      Location location, double size, Map<String, Double> byName, String text) {
    /** An error of one size in every continuous reading, for a scenario that is built in code. */
    public static ReadingError of(double size) {
      Location at = Location.inCode("simulation.faults.sensor");
      return new ReadingError(at, Checks.finite(at, size), Map.of(), Numbers.show(size));
    }

    /** Refuses an error that names any reading but these. */
    public void requireNames(List<String> readings) {
      Checks.keys(location, byName.keySet(), readings);
    }
  }

  /** Whether anything goes wrong. */
  public boolean any() {
    return link.isRandom()
        || link.delay > 0
        || agents.dead + agents.stuck + agents.late > 0
        || outage.last >= 0
        || restart >= 0
        || sensing.any();
  }
}
