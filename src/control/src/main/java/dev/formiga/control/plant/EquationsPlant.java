package dev.formiga.control.plant;

import dev.formiga.control.io.Formula;
import dev.formiga.control.io.Limits;
import dev.formiga.control.io.Names;
import dev.formiga.control.io.Node;
import dev.formiga.control.io.Problems;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A plant whose variables each take a normal step. The design model clamps that normal to the grid
 * and splits it linearly between neighbouring points.
 *
 * @param next the law of each state variable's next value, in the variables' order
 */
public record EquationsPlant(
    ProductSpace states, ProductSpace actions, Map<String, Double> constants, List<Normal> next)
    implements FinitePlant {

  static EquationsPlant read(Node node) {
    node.allow("type", "constants", "state", "action", "next");
    Map<String, Node> stateSpecs = node.get("state").entries();
    Map<String, Node> actionSpecs = node.find("action").map(Node::entries).orElse(Map.of());
    if (stateSpecs.isEmpty())
      throw node.get("state")
          .error("plant.state has no variables", "Add one, as in x: {range: [0, 1], points: 51}");
    Limits.require(
        node.place(),
        stateSpecs.size() + actionSpecs.size(),
        Limits.VARIABLES,
        "variables",
        "Use fewer");
    Set<String> taken = new HashSet<>();
    List<Axis> state = axes(stateSpecs, taken, true);
    List<Axis> action = axes(actionSpecs, taken, false);
    Sizes.require(node, size(state), size(action));
    Map<String, Double> constants = new LinkedHashMap<>();
    node.find("constants")
        .map(Node::entries)
        .orElse(Map.of())
        .forEach(
            (name, value) ->
                constants.put(claim(name, value, taken), Formula.constant(value, constants)));
    List<Normal> next = new ArrayList<>();
    EquationsPlant plant =
        new EquationsPlant(
            new ProductSpace(state),
            new ProductSpace(action),
            Collections.unmodifiableMap(constants),
            Collections.unmodifiableList(next));
    Node laws = node.get("next").allow(stateSpecs.keySet());
    Problems problems = new Problems();
    for (String name : stateSpecs.keySet()) {
      problems.check(
          () ->
              next.add(Normal.read(laws.get(name).allow("mean", "std"), plant.slots(), constants)));
    }
    problems.throwIfAny();
    return plant;
  }

  private static double size(List<Axis> axes) {
    return axes.stream().mapToDouble(Axis::size).reduce(1, (a, b) -> a * b);
  }

  private static List<Axis> axes(Map<String, Node> specs, Set<String> taken, boolean ordered) {
    List<Axis> axes = new ArrayList<>();
    specs.forEach((name, spec) -> axes.add(axis(claim(name, spec, taken), spec, ordered)));
    return axes;
  }

  private static Axis axis(String name, Node spec, boolean ordered) {
    if (spec.allow("range", "points", "values").either("range", "values").equals("range")) {
      double[] range = spec.get("range").numbers(2);
      if (!(range[0] < range[1] && Double.isFinite(range[1] - range[0]))) {
        throw spec.error(spec.path() + " has an empty range", "Write it as [low, high]");
      }
      return Axis.range(name, range[0], range[1], spec.get("points").integer(2, Limits.STATES));
    }
    double[] values = spec.allow("values").get("values").numbers();
    if (values.length == 0
        || Arrays.stream(values).map(v -> v + 0.0).distinct().count() < values.length) {
      throw spec.error(spec.path() + " has no values, or one twice", "List each value once");
    }
    if (ordered && IntStream.range(1, values.length).anyMatch(i -> values[i] < values[i - 1])) {
      throw spec.error(
          "the values of " + spec.path() + " are out of order", "List them from least to greatest");
    }
    return Axis.values(name, values);
  }

  /** Checks that expressions can use a name, and that it means only one thing. */
  static String claim(String name, Node node, Set<String> taken) {
    if (!name.matches("[\\p{L}_][\\p{L}\\p{Nd}_]*+")) {
      throw node.error(
          Names.quote(name) + " cannot be used in expressions",
          "Use letters, digits and _, and start with a letter");
    }
    if (name.equals("t") || name.equals("pi") || !taken.add(name)) {
      throw node.error("the name " + Names.quote(name) + " already has a meaning", "Rename it");
    }
    return name;
  }

  /** What the equations may name besides constants: the state's variables, the action's, then t. */
  public List<String> slots() {
    List<String> slots = new ArrayList<>(states.variables());
    slots.addAll(actions.variables());
    slots.add("t");
    return slots;
  }

  @Override
  public boolean changesWithTime() {
    return next.stream().anyMatch(normal -> normal.uses("t"));
  }

  @Override
  public Kernel kernel(int t) {
    return kernel(t, IntStream.range(0, actions.size()).mapToObj(actions::point).toList());
  }

  /**
   * The design model under other points of the action variables, such as a swarm's mean actions.
   */
  public Kernel kernel(int t, List<double[]> actionPoints) {
    Factor[] factors = new Factor[next.size()];
    for (int i = 0; i < factors.length; i++) factors[i] = new Factor(this, i, t, actionPoints);
    return new FactoredKernel(states.size(), actionPoints.size(), factors);
  }

  /** The design model's next states from one state, under any point of the action variables. */
  public void row(int t, int state, double[] action, Row row) {
    List<String> slots = slots();
    double[] at = new double[slots.size()];
    states.point(state, at, 0);
    System.arraycopy(action, 0, at, states.dimension(), action.length);
    at[at.length - 1] = t;
    Bands[] bands = new Bands[next.size()];
    for (int d = 0; d < bands.length; d++) {
      Normal law = next.get(d);
      double[] mean = {law.mean().bind(slots, constants).evaluate(at)};
      double[] std = {law.std().bind(slots, constants).evaluate(at)};
      law.check(mean[0], std[0], slots, at);
      bands[d] = new Bands(law.mean().node().place(), states.axes().get(d), mean, std);
    }
    FactoredKernel.expand(bands, new int[bands.length], row);
  }
}
