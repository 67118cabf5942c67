package dev.formiga.control.feedback;

/**
 * Finds a tilt where the next mean output need not rise with it. An output such as u² may turn
 * back, so each Newton step is halved until it comes nearer.
 */
final class DampedNewton {
  private static final int MAX_STEPS = 20;
  private static final int MAX_HALVINGS = 10;

  private DampedNewton() {}

  /** See {@link Marginal#tiltFor}. */
  static double tiltFor(Marginal marginal, double wanted, double effect) {
    double zeta = 0;
    double miss = marginal.next(0) - wanted;
    for (int i = 0; effect > 0 && i < MAX_STEPS && Math.abs(miss) > 1e-7 * marginal.range(); i++) {
      double nudge = 1e-4 / effect;
      double change = -miss * nudge / (marginal.next(zeta + nudge) - wanted - miss);
      double tried = marginal.bounded(zeta + change, effect);
      double nearer = marginal.next(tried) - wanted;
      for (int k = 0;
          k < MAX_HALVINGS && tried != zeta && !(Math.abs(nearer) < Math.abs(miss));
          k++) {
        tried = (zeta + tried) / 2;
        nearer = marginal.next(tried) - wanted;
      }
      if (!(Math.abs(nearer) < Math.abs(miss))) break;
      zeta = tried;
      miss = nearer;
    }
    return zeta;
  }
}
