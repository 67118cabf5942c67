package dev.formiga.control.export.c;

import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.MapFrame;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The C for states and actions: their names, and how a reading finds its row. */
final class CSpaces {
  private CSpaces() {}

  /**
   * FORMIGA_X_name or FORMIGA_U_name is a variable's index, or the value of a named state or
   * action. FORMIGA_X_mode_IS_idle is a named value of a variable.
   */
  static void describe(CSource c, String kind, String prefix, Space space) throws IOException {
    c.define(kind + "_VARIABLES", space.dimension());
    List<String> names = space instanceof NamedSpace named ? named.names() : space.variables();
    c.names(kind + "_NAMES", prefix, names);
    for (int v = 0; v < space.dimension(); v++) {
      if (space.axis(v) != null)
        c.positions(prefix + space.variables().get(v) + "_IS_", space.valueNames(v));
    }
  }

  /** Writes formiga_locate. */
  static void locator(CSource c, Space states) throws IOException {
    c.line("\n/* ---- States. ---- */");
    CCircles.define(c, states);
    if (states instanceof ProductSpace product && states.size() > 0) {
      axes(c, product.axes());
      locate(c, "return formiga_locate_axes(state, clamp);");
    } else if (states instanceof CellSpace cells) {
      map(c, cells);
    } else {
      c.part(states instanceof NamedSpace ? "names" : "reals");
    }
  }

  private static void locate(CSource c, String... body) throws IOException {
    c.line("\nstatic inline int32_t formiga_locate(const formiga_real *state, int clamp) {");
    for (String line : body) c.line("  " + line);
    c.line("}");
  }

  private static void map(CSource c, CellSpace cells) throws IOException {
    c.define("ROWS", "INT32_C(" + cells.rows() + ")");
    c.define("COLUMNS", "INT32_C(" + cells.columns() + ")");
    c.define("CELLS", "INT32_C(" + cells.cellCount() + ")");
    real(c, "REACH", CellSpace.REACH);
    c.ints("cells", cells.cellCount(), cells::cell);
    c.part("cells");
    MapFrame frame = cells.frame();
    if (frame != null) position(c, frame);
    if (cells.extras().dimension() == 0) {
      locate(c, "(void)clamp;", "return formiga_locate_cell(state[0], state[1]);");
      return;
    }
    axes(c, cells.extras().axes());
    locate(
        c,
        "int32_t cell = formiga_locate_cell(state[0], state[1]);",
        "int32_t extra = formiga_locate_axes(state + 2, clamp);",
        "return cell < 0 || extra < 0 ? -1 : cell * INT32_C(" + cells.perCell() + ") + extra;");
  }

  private static void position(CSource c, MapFrame frame) throws IOException {
    real(c, "CELL", frame.cell());
    real(c, "MAP_HEIGHT", frame.height());
    real(c, "ORIGIN_X", frame.originX());
    real(c, "ORIGIN_Y", frame.originY());
    real(c, "YAW_COS", StrictMath.cos(frame.yaw()));
    real(c, "YAW_SIN", StrictMath.sin(frame.yaw()));
    c.part("position");
  }

  private static void real(CSource c, String name, double value) throws IOException {
    c.define(name, "FORMIGA_R(" + value + ")");
  }

  private static void axes(CSource c, List<Axis> axes) throws IOException {
    List<Integer> points = new ArrayList<>();
    List<Double> bounds = new ArrayList<>();
    List<Double> values = new ArrayList<>();
    for (Axis axis : axes) {
      points.addAll(List.of(axis.size(), axis.isRange() ? -1 : values.size()));
      double margin = axis.margin();
      bounds.addAll(List.of(axis.min() - margin, axis.max() + margin, axis.min()));
      bounds.add(axis.isRange() ? axis.spacing() : axis.max());
      for (int i = 0; !axis.isRange() && i < axis.size(); i++) values.add(axis.value(i));
    }
    c.define("AXES", axes.size());
    c.ints("axis_points", points.size(), points::get);
    c.reals("axis_bounds", bounds.size(), bounds::get);
    c.reals("axis_values", values.size(), values::get);
    c.part("axes");
  }
}
