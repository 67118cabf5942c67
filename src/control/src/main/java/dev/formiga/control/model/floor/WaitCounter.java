package dev.formiga.control.model.floor;

/** Finds the longest wait: the most steps in a row after which a robot was still in its cell. */
public final class WaitCounter {
  private final int[] waited;
  private int longest;

  /** Starts with robots that have not waited. */
  public WaitCounter(int robots) {
    waited = new int[robots];
  }

  /** Takes one step of one robot. */
  public void record(int robot, boolean keptItsCell) {
    waited[robot] = keptItsCell ? waited[robot] + 1 : 0;
    longest = Math.max(longest, waited[robot]);
  }

  /** The longest wait so far, in steps. */
  public int longest() {
    return longest;
  }
}
