package dev.formiga.control.scenario;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Distribution.MixturePart;
import dev.formiga.control.model.Ideals;
import java.util.List;

/** Refuses what a plant with no grid cannot have. */
final class GridlessChecks {
  private GridlessChecks() {}

  static void require(Scenario scenario) {
    Ideals.Finite ideals = (Ideals.Finite) scenario.ideals();
    List<String> states = scenario.plant().states().variables();
    Distribution initial = ideals.initial();
    if (initial != null)
      requireStart(initial, scenario.location().near("initial"), scenario, scenario.hasHorizon());
    requireNormals(ideals.action(), scenario.plant().actions().variables());
    if (ideals.state() != null) requireNormals(ideals.state(), states);
    if (!scenario.costs().forbidden().isEmpty())
      throw scenario.unsupported(
          "forbid",
          "forbid with the affine family",
          "Add a smooth cost that rises near what is forbidden, and test the condition under simulation.require.never");
  }

  /**
   * Requires a first state that can be drawn with no grid: normals, a table of states, or shares of
   * those.
   *
   * @param isComplete whether every variable needs a normal. One that has none would start anywhere
   *     in its range, where the law does not hold
   */
  private static void requireStart(
      Distribution initial, Location at, Scenario scenario, boolean isComplete) {
    if (initial.hasOnlySample()) return;
    if (initial.hasOnlyParts()) {
      requireShares(initial);
      for (MixturePart part : initial.parts())
        requireStart(part.distribution(), part.distribution().location(), scenario, true);
      return;
    }
    if (!initial.hasOnlyNormals())
      throw at.error(
          "with the affine family, "
              + at.path()
              + " takes just one of normal, file and mixture, since other weights can only be summed and drawn on a grid",
          "Give each variable a mean and a std, or list the states in a file");
    List<String> states = scenario.plant().states().variables();
    requireNormals(initial, states);
    for (String name : states) {
      if (!isComplete || initial.normals().containsKey(name)) continue;
      throw at.error(
          "the affine family plans a path from initial, which has no normal for " + name,
          "Add one under initial, as in normal: {" + name + ": {mean: 0, std: 0.01}}");
    }
  }

  private static void requireShares(Distribution mixture) {
    Location at = mixture.location().near("mixture");
    if (!mixture.parts().stream().allMatch(MixturePart::isShare))
      throw at.error(
          "a part's weight in "
              + at.path()
              + " multiplies its sum over a grid, and the affine family has no grid",
          "Write share in place of weight");
    if (mixture.parts().stream().noneMatch(part -> part.weight() > 0))
      throw at.error(at.path() + " has no share above 0", "Give some part one");
  }

  /** Requires nothing but normals, whose means and stds name none of their own variables. */
  private static void requireNormals(Distribution given, List<String> own) {
    Location at = given.location();
    if (!given.hasOnlyNormals())
      throw at.error(
          "with the affine family, " + at.path() + " takes only normal",
          "Give each variable a mean and a std, and state anything else as a cost");
    given
        .normals()
        .values()
        .forEach(
            normal -> {
              requireFreeOf(normal.mean(), own, given);
              requireFreeOf(normal.std(), own, given);
            });
  }

  private static void requireFreeOf(Formula formula, List<String> variables, Distribution owner) {
    for (String name : formula.names(owner.scope())) {
      if (!variables.contains(name)) continue;
      throw formula
          .location()
          .error(
              "with the affine family, " + formula.location().path() + " cannot name " + name,
              "Remove it, or state the preference as a cost");
    }
  }
}
