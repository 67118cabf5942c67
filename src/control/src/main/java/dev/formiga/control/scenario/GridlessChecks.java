package dev.formiga.control.scenario;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Ideals;
import java.util.List;

/** Refuses what a plant with no grid cannot have. */
final class GridlessChecks {
  private GridlessChecks() {}

  static void require(Scenario scenario) {
    Ideals.Finite ideals = (Ideals.Finite) scenario.ideals();
    List<String> states = scenario.plant().states().variables();
    Distribution initial = ideals.initial();
    if (initial != null) requireNormals(initial, states);
    if (initial != null && scenario.hasHorizon()) requireStart(initial, scenario);
    requireNormals(ideals.action(), scenario.plant().actions().variables());
    if (ideals.state() != null) requireNormals(ideals.state(), states);
    if (!scenario.costs().forbidden().isEmpty())
      throw scenario.unsupported(
          "forbid",
          "forbid with the affine family",
          "Add a smooth cost that rises near what is forbidden, and test the condition under simulation.require.never");
  }

  /** A variable with no normal would start anywhere in its range, where the law does not hold. */
  private static void requireStart(Distribution initial, Scenario scenario) {
    for (String name : scenario.plant().states().variables()) {
      if (initial.normals().containsKey(name)) continue;
      throw scenario
          .location()
          .near("initial")
          .error(
              "the affine family plans a path from initial, which has no normal for " + name,
              "Add one, as in initial: {normal: {" + name + ": {mean: 0, std: 0.01}}}");
    }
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
