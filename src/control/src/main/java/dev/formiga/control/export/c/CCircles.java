package dev.formiga.control.export.c;

import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.Space;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The C that puts the periodic variables of a reading or an action back into their ranges. */
final class CCircles {
  private CCircles() {}

  /** Writes the function that {@link #wrap}'s statements call, if a space needs it. */
  static void define(CSource c, Space space) throws IOException {
    if (hasCircle(space)) c.part("circle");
  }

  /**
   * The statements that replace the reading, which is not null, by a copy within the ranges. If the
   * state is {@code rounded} to the grid, the last half spacing of a turn goes to the first point.
   */
  static List<String> wrap(Space states, boolean rounded) {
    return replace(states, (v, circle) -> wrapped("state[" + v + "]", circle, rounded));
  }

  /** Like {@link #wrap}, to within half a turn of each variable's centre, which is C code. */
  static List<String> wrapAbout(Space states, IntFunction<String> centres) {
    return replace(
        states,
        (v, circle) -> {
          double turn = circle.max() - circle.min();
          return "formiga_on_circle(%1$s, %2$s - FORMIGA_R(%3$s), FORMIGA_R(%4$s), %2$s + FORMIGA_R(%3$s))"
              .formatted(
                  wrapped("state[" + v + "]", circle, false), centres.apply(v), turn / 2, turn);
        });
  }

  /** The statements that put each periodic variable of a drawn action back into its range. */
  static List<String> wrapAction(CSource c, Space actions) throws IOException {
    define(c, actions);
    List<String> body = new ArrayList<>();
    for (int i = 0; i < actions.dimension(); i++) {
      Axis circle = actions.circle(i);
      String drawn = "agent->action[" + i + "]";
      if (circle != null) body.add(drawn + " = " + wrapped(drawn, circle, false) + ";");
    }
    return body;
  }

  private static List<String> replace(Space states, BiFunction<Integer, Axis, String> periodic) {
    if (!hasCircle(states)) return List.of();
    List<String> body = new ArrayList<>(List.of("const formiga_real wrapped[] = {"));
    for (int v = 0; v < states.dimension(); v++) {
      Axis circle = states.circle(v);
      body.add("  " + (circle == null ? "state[" + v + "]" : periodic.apply(v, circle)) + ",");
    }
    body.addAll(List.of("};", "state = wrapped;"));
    return body;
  }

  private static String wrapped(String value, Axis circle, boolean rounded) {
    return "formiga_on_circle(%s, FORMIGA_R(%s), FORMIGA_R(%s), FORMIGA_R(%s))"
        .formatted(
            value,
            circle.min(),
            circle.max() - circle.min(),
            circle.max() - (rounded ? circle.spacing() / 2 : 0));
  }

  private static boolean hasCircle(Space states) {
    return IntStream.range(0, states.dimension()).anyMatch(v -> states.circle(v) != null);
  }
}
