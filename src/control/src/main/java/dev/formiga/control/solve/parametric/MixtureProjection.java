package dev.formiga.control.solve.parametric;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.geometry.MixtureFamily;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.BlockedMoves;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Family;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.Projection;
import dev.formiga.control.solve.finite.StateBlock;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * The best blend of fixed behaviours at each state. One that risks a forbidden state gets 0. A
 * behaviour's weight on a blocked move goes to {@code stay}, or is dropped where that is forbidden.
 */
final class MixtureProjection implements Projection {
  /** A behaviour with less weight than this is taken to be out of the blend. */
  private static final double LEAST_WEIGHT = 1e-4;

  private final Scenario scenario;
  private final List<Distribution> components;
  private final BlockedMoves blocked;
  private final boolean namesState;
  private final Optional<MixtureFamily> withoutWalls;

  /** The families of components that ignore the state, which differ only by the walls nearby. */
  private final Map<Walls, Optional<MixtureFamily>> byWalls = new ConcurrentHashMap<>();

  /** The set of moves that are blocked at a state, and whether an agent may stay there. */
  private record Walls(BlockedMoves.AtState moves, boolean mayStay) {
    static final Walls NONE = new Walls(BlockedMoves.AtState.FREE, true);
  }

  MixtureProjection(Scenario scenario, Family.Mixture mixture, BlockedMoves blocked) {
    this.scenario = scenario;
    this.components = mixture.components();
    this.blocked = blocked;
    Space states = scenario.plant().states();
    namesState =
        components.stream()
            .anyMatch(component -> states.variables().stream().anyMatch(component::uses));
    withoutWalls = namesState ? Optional.empty() : family(0, Walls.NONE);
  }

  @Override
  public double[] secondActionRange(int state) {
    double[] range = {1, 0};
    for (double[] behaviour : behaviours(state, Walls.NONE)) {
      range[0] = Math.min(range[0], behaviour[1]);
      range[1] = Math.max(range[1], behaviour[1]);
    }
    return range;
  }

  /** Bounds on each action describe the blends only if there are two actions. */
  @Override
  public Optional<double[]> bounds(int state) {
    if (scenario.plant().actions().size() != 2) return Optional.empty();
    double[] second = secondActionRange(state);
    return Optional.of(new double[] {1 - second[1], 1 - second[0], second[0], second[1]});
  }

  /** The components at a state, without those that allow no action there. */
  private double[][] behaviours(int state, Walls walls) {
    double[] point = scenario.plant().states().point(state);
    List<double[]> behaviours = new ArrayList<>();
    for (Distribution component : components) {
      double[] law = new double[scenario.plant().actions().size()];
      if (!component.logProbabilities(point, law)) continue;
      if (!walls.moves.isEmpty() && !walls.moves.remove(walls.mayStay, law)) continue;
      Arrays.setAll(law, u -> Math.exp(law[u]));
      behaviours.add(law);
    }
    return behaviours.toArray(new double[0][]);
  }

  private Optional<MixtureFamily> family(int state, Walls walls) {
    double[][] behaviours = behaviours(state, walls);
    return behaviours.length == 0 ? Optional.empty() : Optional.of(new MixtureFamily(behaviours));
  }

  private Walls walls(int state, double[] logs) {
    BlockedMoves.AtState moves = blocked.at(state);
    return moves.isEmpty()
        ? Walls.NONE
        : new Walls(moves, logs[BlockedMoves.STAY] > Double.NEGATIVE_INFINITY);
  }

  private Optional<MixtureFamily> familyAt(int state, double[] logs) {
    Walls walls = walls(state, logs);
    if (walls.moves.isEmpty() && !namesState) return withoutWalls;
    return namesState
        ? family(state, walls)
        : byWalls.computeIfAbsent(walls, key -> family(state, key));
  }

  @Override
  public void project(StateBlock block) {
    double[] logs = new double[block.law.length];
    for (int i = 0; i < block.count(); i++) {
      for (int u = 0; u < logs.length; u++) logs[u] = block.law[u][i];
      MixtureFamily.Nearest nearest = nearest(block.first() + i, logs);
      block.least[i] = nearest.divergence();
      for (int u = 0; u < logs.length; u++) block.law[u][i] = nearest.point()[u];
    }
  }

  /** Only the part of a change that lies along the {@link #directions} has an effect. */
  @Override
  public Derivative derivative(double[][] law) {
    List<List<double[]>> byState =
        IntStream.range(0, law[0].length)
            .mapToObj(x -> directions(x, Vectors.column(law, x)))
            .toList();
    return (change, mean, weights) -> {
      double[] kept = new double[law.length];
      for (int x = 0; x < weights.length; x++) {
        Arrays.fill(kept, 0);
        for (double[] direction : byState.get(x)) {
          double part = 0;
          for (int u = 0; u < kept.length; u++) part += law[u][x] * direction[u] * change[u][x];
          Vectors.combine(kept, part * weights[x], direction, kept);
        }
        for (int u = 0; u < kept.length; u++) change[u][x] = kept[u];
      }
    };
  }

  /**
   * The directions in which a state's law can move when c̃ changes a little: towards each behaviour
   * in its blend. They are changes of ln c, and are orthonormal under c.
   */
  private List<double[]> directions(int state, double[] law) {
    double[] logs = Arrays.stream(law).map(Math::log).toArray();
    double[] weights = nearest(state, logs).weights();
    double[][] behaviours = behaviours(state, walls(state, logs));
    List<double[]> directions = new ArrayList<>();
    double[] weighted = new double[law.length];
    for (int k = 0; k < weights.length; k++) {
      if (weights[k] < LEAST_WEIGHT || weights[k] > 1 - LEAST_WEIGHT) continue;
      double[] direction = behaviours[k];
      Arrays.setAll(direction, u -> law[u] > 0 ? direction[u] / law[u] - 1 : 0);
      for (double[] earlier : directions) {
        Vectors.multiply(law, direction, weighted);
        Vectors.combine(direction, -Vectors.dot(weighted, earlier), earlier, direction);
      }
      Vectors.multiply(law, direction, weighted);
      double length = Math.sqrt(Vectors.dot(weighted, direction));
      if (length > LEAST_WEIGHT)
        directions.add(Arrays.stream(direction).map(part -> part / length).toArray());
    }
    return directions;
  }

  private MixtureFamily.Nearest nearest(int state, double[] logs) {
    try {
      Optional<MixtureFamily> family = familyAt(state, logs);
      if (family.isPresent()) return family.get().projectLog(logs);
      return new MixtureFamily.Nearest(
          new double[0], new double[logs.length], Double.POSITIVE_INFINITY);
    } catch (ArithmeticException e) {
      throw new NotConvergedException(
          scenario.location().near("controller").place(),
          e.getMessage() + " at " + scenario.plant().states().name(state),
          "Remove components that are nearly alike");
    }
  }
}
