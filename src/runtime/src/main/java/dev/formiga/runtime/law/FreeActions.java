package dev.formiga.runtime.law;

/**
 * The draw among the actions that are free: the blocked ones are left out, and the others keep
 * their proportions. It works in the whole units of {@link FixedPointCdf}, so that a probability of
 * one unit still counts, and so that the C header picks the same action from the same bits.
 */
public final class FreeActions {
  private FreeActions() {}

  /** Writes the units that a row gives to each of these probabilities, from {@code start} on. */
  public static void toUnits(double[] probabilities, int[] units, int start) {
    int actions = probabilities.length;
    FixedPointCdf.fill(probabilities, actions, units, start, actions);
    for (int u = actions - 1; u > 0; u--) units[start + u] -= units[start + u - 1];
  }

  /** The units that the row at {@code start} gives to its free actions together. */
  public static int total(int[] units, int start, boolean[] blocked) {
    int total = 0;
    for (int u = 0; u < blocked.length; u++) total += ifFree(units[start + u], blocked[u]);
    return total;
  }

  /**
   * The free action that a {@link FixedPointCdf#draw} picks from the row at {@code start}, or −1 if
   * none has weight. With nothing blocked, it is the action that the whole row would give.
   */
  public static int pick(int[] units, int start, boolean[] blocked, int draw) {
    int left = (int) (((long) draw * total(units, start, blocked)) >> FixedPointCdf.BITS);
    int passed = 0;
    for (int u = 0; u < blocked.length; u++) {
      left -= ifFree(units[start + u], blocked[u]);
      passed += ~left >>> 31; // This adds 1 until the draw is used up.
    }
    return passed < blocked.length ? passed : -1;
  }

  /** This and {@link #pick} avoid branches, which a processor cannot predict in a crowd. */
  private static int ifFree(int units, boolean isBlocked) {
    return units & ((isBlocked ? 1 : 0) - 1);
  }
}
