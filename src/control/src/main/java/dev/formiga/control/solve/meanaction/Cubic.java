package dev.formiga.control.solve.meanaction;

/** Local cubic interpolation on evenly spaced nodes, as weights on four of them. */
final class Cubic {
  private Cubic() {}

  /** The first of the four nodes around a position on nodes 0 to {@code last}. */
  static int first(double position, int last) {
    return Math.max(0, Math.min(last - 3, (int) Math.floor(position) - 1));
  }

  /** The weight of node {@code k}, from 0 to 3, at a position counted from node 0. */
  static double weight(int k, double z) {
    return switch (k) {
      case 0 -> -(z - 1) * (z - 2) * (z - 3) / 6;
      case 1 -> z * (z - 2) * (z - 3) / 2;
      case 2 -> -z * (z - 1) * (z - 3) / 2;
      default -> z * (z - 1) * (z - 2) / 6;
    };
  }
}
