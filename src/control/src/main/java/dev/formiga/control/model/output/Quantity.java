package dev.formiga.control.model.output;

import dev.formiga.control.dynamics.Points;
import dev.formiga.control.expr.ColumnExpression;
import dev.formiga.control.expr.Formula;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Cost;
import dev.formiga.control.model.Plant;
import dev.formiga.runtime.expr.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * An expression in one plant's state, its action and t, evaluated over blocks of points. Costs,
 * conditions and outputs are made of these. Threads may share one.
 */
public final class Quantity implements Cost {
  private final Formula formula;
  private final Plant plant;
  private final int variedConstants;
  private final int columnCount;
  private final boolean namesAction;
  private final boolean namesTime;
  private final ThreadLocal<ColumnExpression> compiled;

  private Quantity(Formula formula, Plant plant, List<String> varied) {
    this.formula = formula;
    this.plant = plant;
    List<String> slots = new ArrayList<>(plant.variables());
    slots.addAll(varied);
    slots.add("t");
    Expression bound = formula.bind(slots, plant.scope());
    Set<String> names = formula.names(plant.scope());
    int columns = slots.size() - 1;
    variedConstants = varied.size();
    columnCount = columns;
    namesAction = plant.actions().variables().stream().anyMatch(names::contains);
    namesTime = names.contains("t");
    compiled = ThreadLocal.withInitial(() -> new ColumnExpression(bound, columns));
  }

  /** Binds a formula to a plant, and refuses any name that the plant does not give. */
  public static Quantity of(Formula formula, Plant plant) {
    return new Quantity(formula, plant, List.of());
  }

  /** This quantity for a plant that differs in the values of its constants. */
  public Quantity withConstantsOf(Plant other) {
    return of(formula, other);
  }

  /** This quantity for points that carry their own values of these constants, in this order. */
  public Quantity withVaried(List<String> constants) {
    return constants.isEmpty() ? this : new Quantity(formula, plant, constants);
  }

  /** The expression as it was stated. */
  public Formula formula() {
    return formula;
  }

  /** Where it was stated. */
  public Location location() {
    return formula.location();
  }

  /** Whether it names the action, and so exists at steps 0 to T − 1 rather than 1 to T. */
  public boolean namesAction() {
    return namesAction;
  }

  @Override
  public boolean changesWithTime() {
    return namesTime;
  }

  /** Writes the value at each point. The actions are not read unless it {@link #namesAction}. */
  @Override
  public void evaluate(int t, Points points, double[][] actions, double[] values) {
    double[] result = evaluate(t, points.state, actions, points.constants, points.count());
    System.arraycopy(result, 0, values, 0, points.count());
  }

  /**
   * The values of the first {@code count} items, which this thread may read until its next call.
   * Each argument is laid out as [variable][item].
   *
   * @param actions is not read unless it {@link #namesAction}
   * @param constants is not read unless it was made {@link #withVaried}
   */
  public double[] evaluate(
      int t, double[][] states, double[][] actions, double[][] constants, int count) {
    double[][] columns = new double[columnCount][];
    int dimension = plant.states().dimension();
    System.arraycopy(states, 0, columns, 0, dimension);
    if (namesAction) System.arraycopy(actions, 0, columns, dimension, plant.actions().dimension());
    System.arraycopy(constants, 0, columns, columnCount - variedConstants, variedConstants);
    double[] slots = new double[columnCount + 1];
    slots[columnCount] = t;
    return compiled.get().evaluate(columns, slots, count);
  }
}
