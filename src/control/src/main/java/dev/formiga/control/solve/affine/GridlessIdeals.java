package dev.formiga.control.solve.affine;

import dev.formiga.control.expr.Scope;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.Plant;
import java.util.Map;

/** The ideals of a plant with no grid, bound to that plant's slots. */
record GridlessIdeals(IdealNormals state, IdealNormals action) {
  /** Binds a scenario's ideals. They keep the constants with which they were stated. */
  static GridlessIdeals of(Plant plant, Ideals ideals) {
    Ideals.Finite stated = (Ideals.Finite) ideals;
    return new GridlessIdeals(
        stated.state() == null
            ? new IdealNormals(plant.states(), Map.of(), plant.slots(), Scope.EMPTY)
            : bind(stated.state(), plant),
        bind(stated.action(), plant));
  }

  private static IdealNormals bind(Distribution ideal, Plant plant) {
    return new IdealNormals(ideal.space(), ideal.normals(), plant.slots(), ideal.scope());
  }
}
