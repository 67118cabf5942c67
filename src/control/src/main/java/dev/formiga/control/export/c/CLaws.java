package dev.formiga.control.export.c;

import dev.formiga.runtime.expr.Expression;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.FiniteSampler;
import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.runtime.law.Tilt;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import java.io.IOException;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a law's numbers, and returns the C statements that draw from it. Those see {@code agent},
 * {@code step}, {@code state} and {@code zeta}, and return whether there is an action.
 */
final class CLaws {
  private CLaws() {}

  /** With {@code nominal}, a table needs a state only if it has a row for each. */
  static List<String> write(CSource c, Law law, @Nullable Tilt tilt, boolean nominal)
      throws IOException {
    String name = nominal ? "nominal" : "law";
    if (law instanceof GaussianLaw gaussian) return gaussian(c, name, gaussian);
    DistinctSteps<IntBuffer> blocks =
        new DistinctSteps<>(law.steps(), step -> totals((FiniteLaw) law, step));
    c.ints(name + "_totals", blocks.total(), i -> blocks.holding(i).get(i % blocks.length()));
    String row = blocks.address(c, name + "_totals");
    boolean oneRow = law instanceof TableLaw table && table.rows() == 1;
    if (oneRow && nominal) return List.of("return formiga_sample_row(agent, " + row + ");");

    List<String> body = new ArrayList<>();
    int clamp = nominal && law instanceof TableLaw ? 1 : 0;
    body.add("int32_t member = state ? formiga_locate(state, " + clamp + ") : -1;");
    body.add("if (member < 0) return 0;");
    body.add("const int32_t *row = " + row + (oneRow ? ";" : " + member * FORMIGA_WIDTH;"));
    // Where no action is allowed, a table spends a draw and a parametric law does not.
    if (!(law instanceof TableLaw)) body.add("if (formiga_int_at(row) < 0) return 0;");
    if (tilt != null) {
      body.add("const formiga_real *g = " + gains(c, law, tilt) + " + member * FORMIGA_ACTIONS;");
      body.add("if (zeta != 0) return formiga_sample_tilted(agent, row, g, zeta);");
    }
    body.add("return formiga_sample_row(agent, row);");
    return body;
  }

  /** A step's rows. A parametric law is tabulated, rounded as its own sampler rounds. */
  private static IntBuffer totals(FiniteLaw law, int step) {
    if (law instanceof TableLaw table) return table.totals(step);
    int width = FixedPointCdf.width(law.actions().size());
    CHeader.requireSize((double) law.states().size() * width);
    int[] totals = new int[law.states().size() * width];
    double[] chances = new double[law.actions().size()];
    FiniteSampler sampler = law.sampler();
    for (int x = 0; x < law.states().size(); x++) {
      if (sampler.probabilities(step, law.states().point(x), chances)) {
        FixedPointCdf.fill(chances, chances.length, totals, x * width, width);
      } else {
        totals[x * width] = FixedPointCdf.NO_ACTION;
      }
    }
    return IntBuffer.wrap(totals);
  }

  private static String gains(CSource c, Law law, Tilt tilt) throws IOException {
    int actions = law.actions().size();
    int pairs = law.states().size() * actions;
    DistinctSteps<DoubleBuffer> blocks =
        new DistinctSteps<>(
            law.steps(),
            step -> {
              DoubleBuffer block = DoubleBuffer.allocate(pairs);
              for (int i = 0; i < pairs; i++) block.put(tilt.gain(step, i / actions, i % actions));
              return block.flip();
            });
    return reals(c, "gains", blocks);
  }

  private static List<String> gaussian(CSource c, String name, GaussianLaw law) throws IOException {
    String block = reals(c, name + "_blocks", new DistinctSteps<>(law.steps(), law::block));
    String bounds = "NULL";
    if (law.actions() instanceof ProductSpace product) {
      List<Axis> axes = product.axes();
      c.reals(
          name + "_bounds",
          2 * axes.size(),
          i -> i % 2 == 0 ? axes.get(i / 2).min() : axes.get(i / 2).max());
      bounds = "formiga_" + name + "_bounds";
    }
    int count = law.features().size();
    List<String> body = new ArrayList<>();
    body.add("if (!state || formiga_locate(state, 0) < 0) return 0;");
    body.add("formiga_real phi[] = {" + (count == 0 ? "0" : ""));
    for (String text : law.features().texts()) {
      Expression feature = Expression.parse(text).bind(law.states().variables(), Map.of());
      body.add("  " + CExpressions.toC(feature) + ",");
    }
    body.add("};");
    body.add(
        "return formiga_sample_gaussian(agent, "
            + block
            + ", phi, "
            + count
            + ", "
            + bounds
            + ");");
    return body;
  }

  private static String reals(CSource c, String array, DistinctSteps<DoubleBuffer> blocks)
      throws IOException {
    c.reals(array, blocks.total(), i -> blocks.holding(i).get(i % blocks.length()));
    return blocks.address(c, array);
  }
}
