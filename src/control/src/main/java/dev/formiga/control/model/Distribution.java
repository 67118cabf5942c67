package dev.formiga.control.model;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import dev.formiga.control.yaml.Node;
import dev.formiga.control.yaml.Weights;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A distribution over a finite space, which may depend on some <i>given</i> variables such as t.
 * Its expressions read <i>slots</i>: the space's own variables, then the given ones.
 */
public final class Distribution {
  private final Node node;
  private final Space space;
  private final int givens;
  private final List<String> slots;
  private final Weights.Term weight;
  private final Set<String> names;
  private final boolean listed;

  private Distribution(
      Node node, Space space, List<String> given, Map<String, Double> constants, boolean uniform) {
    List<String> slots = new ArrayList<>(space.variables());
    slots.addAll(given);
    Weights reader = new Weights(space, slots, constants);
    this.node = node;
    this.space = space;
    this.givens = given.size();
    this.slots = List.copyOf(slots);
    this.weight = uniform ? (member, at) -> 0 : reader.read(node);
    this.names = reader.names();
    this.listed = reader.isListed();
  }

  /** Reads any form of distribution. */
  public static Distribution read(
      Node node, Space space, List<String> given, Map<String, Double> constants) {
    return new Distribution(node, space, given, constants, false);
  }

  /** The default where a scenario is silent. Messages about it point at {@code parent}. */
  static Distribution uniform(Node parent, Space space, List<String> given) {
    return new Distribution(parent, space, given, Map.of(), true);
  }

  /** Where it stands in the scenario. */
  public Node node() {
    return node;
  }

  /** The space whose members it weighs. */
  public Space space() {
    return space;
  }

  /** The names of its slots. */
  public List<String> slots() {
    return slots;
  }

  /** Whether an expression in it names the variable. */
  public boolean uses(String variable) {
    return names.contains(variable);
  }

  /** Whether some weight comes from a list, names or a picture, and so exists only at members. */
  public boolean isListed() {
    return listed;
  }

  /**
   * The unnormalised log weight of a member whose coordinates are in the slots. They may lie
   * between members; listed weights then come from {@code member}.
   */
  public double logWeight(int member, double[] slots) {
    double log = weight.at(member, slots);
    if (log < Double.POSITIVE_INFINITY) return log;
    throw node.error(
        "the weight of "
            + node.path()
            + " is "
            + Numbers.show(log)
            + " at "
            + space.describe(slots),
        "Keep its expressions finite and each std above 0, or forbid that point");
  }

  /**
   * Writes every member's log probability, for the given variables' values.
   *
   * @return false, with −∞ everywhere, if no member has any weight
   */
  public boolean logProbabilities(double[] given, double[] out) {
    double[] slots = new double[space.dimension() + givens];
    System.arraycopy(given, 0, slots, space.dimension(), givens);
    double top = Double.NEGATIVE_INFINITY;
    for (int member = 0; member < out.length; member++) {
      if (!names.isEmpty()) space.point(member, slots, 0);
      out[member] = logWeight(member, slots);
      top = Math.max(top, out[member]);
    }
    if (top == Double.NEGATIVE_INFINITY) return false;
    double sum = 0;
    for (double log : out) sum += Math.exp(log - top);
    double logSum = Math.log(sum);
    for (int member = 0; member < out.length; member++) out[member] = out[member] - top - logSum;
    return true;
  }

  /** Every member's log probability. A distribution with no weight anywhere is refused. */
  public double[] logProbabilities(double... given) {
    double[] logs = new double[space.size()];
    if (!logProbabilities(given, logs)) throw empty();
    return logs;
  }

  /** {@link #logProbabilities(double...)} of an ideal whose only given variable in use is t. */
  public double[] logProbabilitiesAt(int t) {
    double[] given = new double[givens];
    given[givens - 1] = t;
    return logProbabilities(given);
  }

  /** Whether it prefers some values of one of its space's variables to others. */
  public boolean concerns(int variable) {
    return listed || uses(space.variables().get(variable));
  }

  /** Every member's probability. A distribution with no weight anywhere is refused. */
  public double[] probabilities(double... given) {
    return Arrays.stream(logProbabilities(given)).map(Math::exp).toArray();
  }

  private InputException empty() {
    return node.error(
        node.path() + " gives no weight to anything",
        "Give some member a weight above 0, or forbid less");
  }
}
