package dev.formiga.control.solve.affine;

import dev.formiga.control.expr.Scope;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.Plant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The ideals of a plant with no grid, bound to that plant's slots.
 *
 * @param move the ideal state if it names the step before or the action, in which case {@code
 *     state} has no normals. Its slots are the next state and then the plant's
 */
record GridlessIdeals(IdealNormals state, IdealNormals action, @Nullable IdealNormals move) {
  /** Binds a scenario's ideals. They keep the constants with which they were stated. */
  static GridlessIdeals of(Plant plant, Ideals ideals) {
    Ideals.Finite stated = (Ideals.Finite) ideals;
    IdealNormals none = new IdealNormals(plant.states(), Map.of(), plant.slots(), Scope.EMPTY);
    IdealNormals action = bind(stated.action(), plant.slots());
    Distribution state = stated.state();
    if (state == null) return new GridlessIdeals(none, action, null);
    if (!stated.conditional()) return new GridlessIdeals(bind(state, plant.slots()), action, null);
    List<String> slots = plant.slots();
    List<String> before = new ArrayList<>(plant.states().variables());
    before.replaceAll(name -> "prev_" + name);
    slots.addAll(before.size(), before);
    return new GridlessIdeals(none, action, bind(state, slots));
  }

  private static IdealNormals bind(Distribution ideal, List<String> slots) {
    return new IdealNormals(ideal.space(), ideal.normals(), slots, ideal.scope());
  }

  /** The ideal for the state at the end of a move, whatever it names. */
  IdealNormals arrival() {
    return move == null ? state : move;
  }

  /** The slots of that ideal for the move from a point, as far as its stds read them. */
  double[] slotsOfArrival(double[] point) {
    return move == null
        ? state.slotsAt((int) point[state.slots.size() - 1] + 1)
        : move.slotsOfMove(point);
  }
}
