package dev.formiga.control.export.c;

import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.CellSpace;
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
   * action.
   */
  static void describe(CSource c, String kind, String prefix, Space space) throws IOException {
    c.define(kind + "_VARIABLES", space.dimension());
    List<String> names = space instanceof NamedSpace named ? named.names() : space.variables();
    c.names(kind + "_NAMES", prefix, names);
  }

  /** Writes formiga_locate. */
  static void locator(CSource c, Space states) throws IOException {
    c.line("\n/* ---- States. ---- */");
    if (states instanceof ProductSpace product) {
      axes(c, product.axes());
    } else if (states instanceof CellSpace cells) {
      c.define("ROWS", "INT32_C(" + cells.rows() + ")");
      c.define("COLUMNS", "INT32_C(" + cells.columns() + ")");
      c.ints("cells", cells.size(), cells::cell);
      c.part("cells");
    } else {
      c.part(states instanceof NamedSpace ? "names" : "reals");
    }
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
    c.ints("axis_points", points.size(), points::get);
    c.reals("axis_bounds", bounds.size(), bounds::get);
    c.reals("axis_values", values.size(), values::get);
    c.part("axes");
  }
}
