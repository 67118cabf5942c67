package dev.formiga.control.model.objective;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.control.model.output.Quantity;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The output that a term is about: the name of one of the scenario's outputs, an expression, or a
 * number for each state.
 */
public final class TermOutput {
  private final Location location;
  private final Optional<Formula> formula;
  private final double[] listed;
  private final boolean isTotal;

  private TermOutput(Location at, Optional<Formula> formula, double[] listed, boolean isTotal) {
    location = at;
    this.formula = formula;
    this.listed = listed;
    this.isTotal = isTotal;
  }

  /** The mean of the output that a formula names or, if there is none, of the formula itself. */
  public static TermOutput of(Formula formula) {
    return new TermOutput(formula.location(), Optional.of(formula), new double[0], false);
  }

  /** The mean of the output that has a number for each state, in order. */
  public static TermOutput of(double[] values, Location at) {
    for (double value : values) Checks.finite(at, value);
    return new TermOutput(at, Optional.empty(), values.clone(), false);
  }

  /** How many numbers a listed output has. A plant with continuous states is refused. */
  public static int listLength(Plant plant, Location at) {
    if (plant instanceof FinitePlant) return plant.states().size();
    throw at.error(
        "the output has a number for each state, and these states are continuous",
        "Give an expression, or the name of one of the outputs");
  }

  /** This output as a sum over all agents, or else as their mean. */
  public TermOutput asTotal(boolean total) {
    return new TermOutput(location, formula, listed, total);
  }

  /** Whether the term's weight, levels and figures are in totals. */
  public boolean isTotal() {
    return isTotal;
  }

  /** Whether another is the same output, as a total or as a mean. */
  public boolean isSameAs(TermOutput other) {
    return text().equals(other.text()) && Arrays.equals(listed, other.listed);
  }

  private Optional<String> text() {
    return formula.map(given -> given.text().replaceAll("\\s", ""));
  }

  /** The one of these outputs that it names, if it names one. */
  public Optional<NamedOutput> among(List<NamedOutput> outputs) {
    return outputs.stream()
        .filter(output -> formula.isPresent() && output.name().equals(formula.get().text().strip()))
        .findFirst();
  }

  /** Its expression for a plant that has these outputs, unless it is {@link #listed}. */
  public Optional<Quantity> quantity(Plant plant, List<NamedOutput> outputs) {
    if (formula.isEmpty()) Checks.count(location, listed.length, listLength(plant, location));
    return among(outputs)
        .map(NamedOutput::quantity)
        .or(() -> formula.map(given -> Quantity.of(given, plant)));
  }

  /** Its number for each state, if it has no expression. The array is shared: do not change it. */
  public double[] listed() {
    return listed;
  }

  /** The step to which move 0 belongs: 0 if it names the action in some class, and otherwise 1. */
  public int firstStep(Population population) {
    List<Optional<Quantity>> quantities =
        population.classes().stream().map(each -> quantity(each.plant(), each.outputs())).toList();
    if (population.schedule().isEndless()
        && quantities.stream().flatMap(Optional::stream).anyMatch(Quantity::changesWithTime))
      throw Objective.namesTime(location);
    return quantities.stream().flatMap(Optional::stream).anyMatch(Quantity::namesAction) ? 0 : 1;
  }
}
