package dev.formiga.control.yaml;

import dev.formiga.control.internal.input.Names;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.RealSpace;
import dev.formiga.runtime.space.Space;
import java.util.Arrays;
import java.util.Optional;

/** Reads {@code safe_action}. */
public final class SafeActionReader {
  private SafeActionReader() {}

  /** The safe action, or nothing for {@code nominal}, whose law only synthesis can supply. */
  public static Optional<SafeAction> read(Node node, Space actions) {
    boolean keyword = node.is("none") || node.is("nominal");
    if (keyword && actions.indexOf(node.text()) >= 0) {
      throw node.error(
          "safe_action "
              + Names.quote(node.text())
              + " is both a keyword and the name of an action",
          "Write {action: " + node.text() + "} for the action, or rename it");
    }
    if (keyword) return node.is("none") ? Optional.of(new SafeAction.None()) : Optional.empty();
    return Optional.of(new SafeAction.Fixed(Arrays.stream(point(node, actions)).boxed().toList()));
  }

  private static double[] point(Node node, Space actions) {
    if (!(actions instanceof ProductSpace || actions instanceof RealSpace)) {
      Node name = node.isMap() ? node.allow("action").get("action") : node;
      return actions.point(Weights.member(actions, name.text(), name));
    }
    if (node.isText() && actions.indexOf(node.text()) >= 0)
      return actions.point(actions.indexOf(node.text()));
    double[] point =
        node.isList()
            ? node.numbers(actions.dimension())
            : actions.variables().stream()
                .mapToDouble(name -> node.allow(actions.variables()).get(name).number())
                .toArray();
    if (actions instanceof ProductSpace product) {
      for (int i = 0; i < point.length; i++) {
        Axis axis = product.axes().get(i);
        boolean allowed =
            axis.isRange()
                ? point[i] >= axis.min() && point[i] <= axis.max()
                : point[i] == axis.value(axis.nearest(point[i]));
        if (!allowed)
          throw node.error(
              "safe_action gives " + axis.name() + " a value that it cannot take",
              "Choose one that plant.action allows");
      }
    }
    return point;
  }
}
