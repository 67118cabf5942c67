package dev.formiga.control.check;

import dev.formiga.runtime.space.Axis;
import java.util.Optional;
import java.util.regex.Pattern;

/** Points out a range that looks like a whole turn of an angle, and is not periodic. */
final class AngleWarnings {
  /** A range may miss a whole turn by this share, as [-3.14, 3.14] and [-3.2, 3.2] do. */
  private static final double TOLERANCE = 0.02;

  private static final Pattern ANGLE_NAME =
      Pattern.compile(
          "(?i)angle|heading|bearing|course|direction|orientation|azimuth|yaw|phase|theta|deg|θ");

  private AngleWarnings() {}

  /** The warning for a state variable's axis, which stands at a place in the scenario. */
  static Optional<String> on(Axis axis, String place) {
    if (axis.isPeriodic() || !looksLikeAngle(axis)) return Optional.empty();
    return Optional.of(
        place
            + ": "
            + axis.name()
            + " looks like an angle, but the two ends of its range count as far apart. If they are"
            + " the same place, make the range one whole turn and add periodic: true.");
  }

  /** Many things other than angles run to 360, so a range in degrees needs more evidence. */
  private static boolean looksLikeAngle(Axis axis) {
    boolean named = ANGLE_NAME.matcher(axis.name()).find();
    boolean wholeEnds = axis.min() == Math.rint(axis.min()) && axis.max() == Math.rint(axis.max());
    return (spans(axis, 2 * Math.PI) && (named || !wholeEnds))
        || (spans(axis, 360) && (named || axis.min() == -180));
  }

  /** The last point of a turn is often left out, since it would repeat the first. */
  private static boolean spans(Axis axis, double turn) {
    double length = axis.max() - axis.min();
    return Math.abs(length - turn) <= TOLERANCE * turn
        || Math.abs(length + axis.spacing() - turn) <= TOLERANCE * axis.spacing();
  }
}
