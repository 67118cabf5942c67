package dev.formiga.control.export.c;

import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.law.FeatureSignals;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.law.PlannedPath;
import dev.formiga.runtime.law.Tilt;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.io.IOException;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes a law's numbers, and returns the C statements that draw from it. Those see {@code agent},
 * {@code step}, {@code state} and {@code zeta}, and return whether there is an action.
 */
final class CLaws implements Law.Visitor<List<String>, IOException> {
  private final CSource c;
  private final @Nullable Tilt tilt;
  private final boolean nominal;
  private final String name;

  /** With {@code nominal}, a table needs a state only if it has a row for each. */
  CLaws(CSource c, @Nullable Tilt tilt, boolean nominal) {
    this.c = c;
    this.tilt = tilt;
    this.nominal = nominal;
    name = nominal ? "nominal" : "law";
  }

  @Override
  public List<String> finite(FiniteLaw law) throws IOException {
    boolean stored = law.storedTable().isPresent();
    if (!stored)
      CHeader.requireSize((double) law.states().size() * FixedPointCdf.width(law.actions().size()));
    DistinctSteps<IntBuffer> blocks = new DistinctSteps<>(law.steps(), law::totals);
    c.ints(name + "_totals", blocks.total(), i -> blocks.holding(i).get(i % blocks.length()));
    String row = blocks.address(c, name + "_totals");
    boolean oneRow = !law.dependsOnState();
    if (oneRow && nominal) return List.of("return formiga_sample_row(agent, " + row + ");");

    List<String> body = new ArrayList<>();
    int clamp = nominal && stored ? 1 : 0;
    body.add("if (!state) return 0;");
    body.addAll(CCircles.wrap(law.states(), true));
    body.add("int32_t index = formiga_locate(state, " + clamp + ");");
    body.add("if (index < 0) return 0;");
    body.add("const int32_t *row = " + row + (oneRow ? ";" : " + index * FORMIGA_WIDTH;"));
    // Where no action is allowed, a table spends a draw and a parametric law does not.
    if (!stored) body.add("if (formiga_int_at(row) < 0) return 0;");
    if (tilt != null) {
      body.add(
          "const formiga_real *g = "
              + gains(law, tilt, law.states().size(), law.actions().size())
              + " + index * FORMIGA_ACTIONS;");
      double[] limits = tilt.bounds();
      if (limits.length > 0) c.reals("tilt_bounds", limits.length, i -> limits[i]);
      String bounds =
          limits.length > 0 ? "formiga_tilt_bounds + 2 * index * FORMIGA_ACTIONS" : "NULL";
      body.add("if (zeta != 0) return formiga_sample_tilted(agent, row, g, " + bounds + ", zeta);");
    }
    body.add("return formiga_sample_" + (blocks(law.actions()) ? "free" : "row") + "(agent, row);");
    return body;
  }

  /** Whether a header lets its program block actions, which it does where they have names. */
  static boolean blocks(Space actions) {
    return actions instanceof NamedSpace;
  }

  private String gains(Law law, Tilt tilt, int states, int actions) throws IOException {

    int pairs = states * actions;
    DistinctSteps<DoubleBuffer> blocks =
        new DistinctSteps<>(
            law.steps(),
            step -> {
              DoubleBuffer block = DoubleBuffer.allocate(pairs);
              for (int i = 0; i < pairs; i++) block.put(tilt.gain(step, i / actions, i % actions));
              return block.flip();
            });
    return reals("gains", blocks);
  }

  @Override
  public List<String> gaussian(GaussianLaw law) throws IOException {
    String block = reals(name + "_blocks", new DistinctSteps<>(law.steps(), law::block));
    String bounds = "NULL";
    if (law.actions() instanceof ProductSpace product) {
      List<Axis> axes = product.axes();
      c.reals(name + "_bounds", 2 * axes.size(), i -> bound(axes.get(i / 2), i % 2 == 0));
      bounds = "formiga_" + name + "_bounds";
    }
    int count = law.features().size();
    CExpressions expressions = new CExpressions(c, law.states().dimension());
    List<String> body = new ArrayList<>();
    if (law.path().isPresent()) {
      body.addAll(nearPath(law.path().get()));
    } else if (law.dependsOnState()) {
      body.add("if (!state) return 0;");
      body.addAll(CCircles.wrap(law.states(), false));
      body.add("if (formiga_locate(state, 0) < 0) return 0;");
    }
    FeatureSignals signals = law.features().signals();
    int width = signals.names().size();
    if (width > 0) {
      c.reals(name + "_signals", width * law.steps(), i -> signals.at(i / width, i % width));
      body.add(
          "const formiga_real *signals = formiga_" + name + "_signals + step * " + width + ";");
    }
    body.add("formiga_real phi[] = {" + (count == 0 ? "0" : ""));
    for (Expression feature : law.features().compiled())
      body.add("  " + expressions.toC(feature) + ",");
    body.add("};");
    boolean isScaled = law.scales().size() > 0;
    if (isScaled) {
      body.add("formiga_real scale[] = {");
      for (Expression scale : law.scales().compiled())
        body.add("  " + expressions.toC(scale) + ",");
      body.add("};");
    }
    if (tilt != null) body.addAll(shifts(law, tilt));
    body.add(
        "if (!formiga_sample_gaussian(agent, "
            + block
            + ", phi, "
            + count
            + ", "
            + bounds
            + (tilt == null ? ", NULL" : ", shift")
            + (isScaled ? ", scale" : ", NULL")
            + ")) return 0;");
    body.addAll(CCircles.wrapAction(c, law.actions()));
    body.add("return 1;");
    return body;
  }

  /** A periodic action is not clamped, so its bounds are near the greatest float. */
  private static double bound(Axis axis, boolean isLower) {
    if (axis.isPeriodic()) return isLower ? -1e38 : 1e38;
    return isLower ? axis.min() : axis.max();
  }

  /**
   * The statements that refuse a state that is far from the path, and otherwise move each periodic
   * variable to the path's own turn.
   */
  private List<String> nearPath(PlannedPath path) throws IOException {
    int n = path.states().dimension();
    CHeader.requireSize(2.0 * n * path.steps());
    c.reals(
        "path",
        2 * n * path.steps(),
        i ->
            i % 2 == 0
                ? path.state(i / 2 / n, i / 2 % n)
                : path.maxDeviation(i / 2 / n, i / 2 % n));
    c.part("path");
    List<String> body = new ArrayList<>();
    body.add("if (!state) return 0;");
    body.add("const formiga_real *planned = formiga_path + step * 2 * FORMIGA_STATE_VARIABLES;");
    body.addAll(CCircles.wrapAbout(path.states(), v -> "formiga_real_at(planned + " + 2 * v + ")"));
    body.add("if (!formiga_near_path(planned, state)) return 0;");
    return body;
  }

  private String reals(String array, DistinctSteps<DoubleBuffer> blocks) throws IOException {
    c.reals(array, blocks.total(), i -> blocks.holding(i).get(i % blocks.length()));
    return blocks.address(c, array);
  }

  /** The lines that compute what feedback adds to the mean of each action variable. */
  private List<String> shifts(GaussianLaw law, Tilt tilt) throws IOException {
    double[] limits = tilt.bounds();
    c.reals("tilt_bounds", limits.length, i -> limits[i]);
    return List.of(
        "const formiga_real *g = " + gains(law, tilt, 1, law.actions().dimension()) + ";",
        "formiga_real shift[FORMIGA_ACTION_VARIABLES];",
        "if (!formiga_finite(zeta)) return 0;",
        "for (int i = 0; i < FORMIGA_ACTION_VARIABLES; i++)",
        "  shift[i] = formiga_max(formiga_real_at(formiga_tilt_bounds + 2 * i),",
        "      formiga_min(formiga_real_at(formiga_tilt_bounds + 2 * i + 1), zeta * formiga_real_at(g + i)));");
  }
}
