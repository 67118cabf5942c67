package dev.formiga.control.export.c;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.internal.input.Names;
import dev.formiga.control.io.InputException;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.space.Space;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** A controller as one C99 header that needs no heap and no C library. */
public final class CHeader {
  /** The most numbers in one of a header's tables. */
  static final int MAX_NUMBERS = 1 << 24;

  private static final String PLACE = "`C export`";

  private final Controller controller;
  private final CSource c;

  private CHeader(Controller controller, Writer out) {
    this.controller = controller;
    this.c = new CSource(out);
  }

  /**
   * Writes the header. The same controller gives the same bytes.
   *
   * @throws InputException if the controller has no safe action, or is past {@link #MAX_NUMBERS}
   */
  public static void write(Controller controller, OutputStream out) throws IOException {
    if (controller.isMixed())
      throw new InputException(
          PLACE,
          "a header holds the law of one class",
          "Choose one of " + Names.list(controller.classNames()));
    if (!controller.hasSafeAction()) {
      throw new InputException(
          PLACE,
          "the controller has no safe action for the watchdog to apply",
          "Add safe_action to the scenario and synthesize again");
    }
    Writer text = new BufferedWriter(new OutputStreamWriter(out, US_ASCII), 1 << 16);
    new CHeader(controller, text).write();
    text.flush();
  }

  static void requireSize(double numbers) {
    Limits.require(
        PLACE, numbers, MAX_NUMBERS, "numbers in a table", "Use fewer states, actions or steps");
  }

  private void write() throws IOException {
    preamble();
    c.part("api");
    c.part("base");
    CSpaces.locator(c, controller.states());
    samplers();
    c.line(
        "\n/* ---- The law. Define FORMIGA_NO_LAW to leave it out and draw from law frames. ---- */");
    c.line("#ifndef FORMIGA_NO_LAW");
    function(
        "law(formiga_agent *agent, int32_t step, const formiga_real *state, formiga_real zeta)",
        "(void)step, (void)zeta;",
        controller.law().accept(new CLaws(c, controller.tilt(), false)));
    c.line("#endif\n\n/* ---- The safe action. ---- */");
    function(
        "safe_action(formiga_agent *agent, int32_t step, const formiga_real *state)",
        "(void)agent, (void)step, (void)state;",
        safeAction());
    for (String part : List.of("frame", "gate", "agent")) c.part(part);
    c.line("\n#endif");
  }

  private void preamble() throws IOException {
    c.line("/* An agent for one Formiga controller, in C99 with no heap and no C library.");
    c.line(" * Written by formiga export; docs/microcontrollers.md explains it.");
    c.line(" * Probabilities are multiples of 2^-30, and a zero stays zero. */");
    c.line("#ifndef FORMIGA_H\n#define FORMIGA_H\n\n#include <stddef.h>\n#include <stdint.h>\n");
    c.line(
        """
        #if defined(__FAST_MATH__) || defined(_M_FP_FAST) || \\
            (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
        #error "-ffast-math, -Ofast and -ffinite-math-only would hide a reading that is NaN"
        #endif
        """);
    String digest = controller.digest();
    c.define("DIGEST", '"' + digest + '"');
    for (int i = 0; i < 2; i++) {
      int word = Integer.reverseBytes(HexFormat.fromHexDigits(digest, 8 * i, 8 * i + 8));
      c.define("DIGEST_" + i, "UINT32_C(0x" + HexFormat.of().toHexDigits(word) + ")");
    }
    Schedule schedule = controller.schedule();
    c.define("FIRST_STEP", "INT64_C(" + schedule.first() + ")");
    c.define("STEPS", "INT32_C(" + schedule.steps() + ")");
    c.define("REPEATS", schedule.ends() ? 0 : 1);
    c.define("LOOP_STEPS", "INT32_C(" + Math.max(1, schedule.loopSteps()) + ")");
    c.define("PERIOD_NS", "INT64_C(" + Math.round(schedule.period() * 1e9) + ")");
    c.define("NOMINAL", controller.safeAction() instanceof SafeAction.Nominal ? 1 : 0);
    c.line(
        "\n/* Counts (0 if continuous), and the names of the variables or of the named values. */");
    c.define("STATES", controller.states().size());
    CSpaces.describe(c, "STATE", "X_", controller.states());
    c.define("ACTIONS", hasTable() ? controller.actions().size() : 0);
    CSpaces.describe(c, "ACTION", "U_", controller.actions());
    c.define("BLOCKS", CLaws.blocks(controller.actions()) ? 1 : 0);
    int stay = controller.actions().indexOf("stay");
    if (stay >= 0) c.define("STAY", stay);
  }

  private void samplers() throws IOException {
    boolean gaussian = laws().anyMatch(law -> law.finite().isEmpty());
    if (gaussian || controller.tilt() != null) c.part("math");
    if (gaussian) c.part("gaussian");
    if (!hasTable()) return;
    Space actions = controller.actions();
    int width = actions.dimension();
    c.reals("action_points", actions.size() * width, i -> actions.point(i / width)[i % width]);
    c.part("table");
    if (CLaws.blocks(actions) || controller.tilt() != null) c.part("units");
    if (CLaws.blocks(actions)) c.part("free");
    if (controller.tilt() != null) c.part("tilt");
  }

  private boolean hasTable() {
    return laws().anyMatch(law -> law.finite().isPresent());
  }

  /** The law, and the nominal law if that is the safe action. */
  private Stream<Law> laws() {
    return controller.safeAction() instanceof SafeAction.Nominal safe
        ? Stream.of(controller.law(), safe.law())
        : Stream.of(controller.law());
  }

  private List<String> safeAction() throws IOException {
    if (controller.safeAction() instanceof SafeAction.Nominal safe) {
      return safe.law().accept(new CLaws(c, null, true));
    }
    if (!(controller.safeAction() instanceof SafeAction.Fixed fixed)) return List.of("return 0;");
    List<String> body = new ArrayList<>();
    for (double value : fixed.action()) {
      body.add("agent->action[" + body.size() + "] = FORMIGA_R(" + value + ");");
    }
    body.add("return 1;");
    return body;
  }

  private void function(String signature, String unused, List<String> body) throws IOException {
    c.line("\nstatic inline int formiga_" + signature + " {\n  " + unused);
    for (String statement : body) c.line("  " + statement);
    c.line("}");
  }
}
