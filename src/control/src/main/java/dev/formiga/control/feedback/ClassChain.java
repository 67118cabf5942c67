package dev.formiga.control.feedback;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.objective.BoundOutput;
import dev.formiga.control.model.objective.Population;
import dev.formiga.control.solve.population.ClassMoves;
import dev.formiga.control.solve.population.ClassProblem;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.Tilt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * One class's design model under its controller, on the states that its agents can reach. Tables
 * are laid out as [u][x]. Threads may share it, and must not change its arrays.
 */
final class ClassChain {
  /** The class's share of the fleet's agents. */
  final double share;

  final Tilt tilt;
  final Schedule schedule;
  final boolean namesAction;

  /** The least that one of its agents contributes on the first move. Outputs count from it. */
  final double lowest;

  private final ClassMoves moves;
  private final FiniteLaw designed;
  private final FiniteLaw withoutFrames;
  private final int[] allStates;

  /** The output of the states at step 0. */
  private final double[][] atStart;

  /** The output on each move. If it is the same on all moves, there is only one entry. */
  private final List<double[][]> values = new ArrayList<>();

  /** By step, if only some states are reached. The whole tables would take long to read. */
  private final List<int[]> members = new ArrayList<>();

  private final List<double[][]> laws = new ArrayList<>();

  /**
   * Builds the chain of a class.
   *
   * @param index its position among the classes that have a finite set of states
   * @param controller its own part of the fleet's controller
   */
  ClassChain(
      Population population,
      ClassProblem problem,
      int index,
      Controller controller,
      BoundOutput output) {
    share = problem.agents() / population.agents();
    tilt = Objects.requireNonNull(controller.tilt());
    schedule = controller.schedule();
    namesAction = output.namesAction();
    moves = new ClassMoves(problem);
    designed = controller.law().finite().orElseThrow();
    withoutFrames =
        controller.safeAction() instanceof SafeAction.Nominal safe
            ? safe.law().finite().orElse(designed)
            : designed;
    allStates = IntStream.range(0, moves.initial().length).toArray();
    boolean isRestricted = moves.members(0).isPresent();
    int count = isRestricted || output.changesWithTime(index) ? population.moves() : 1;
    for (int move = 0; move < count; move++) {
      double[][] table = output.table(index, move);
      Optional<int[]> states = moves.members(namesAction ? move : move + 1);
      values.add(states.map(some -> Vectors.select(table, some)).orElse(table));
      if (!isRestricted) continue;
      members.add(moves.members(move).orElseThrow());
      laws.add(Vectors.select(designed.table(move), members.get(move)));
    }
    atStart = Vectors.select(output.table(index, 0), members(0));
    lowest = Arrays.stream(values.get(0)).flatMapToDouble(Arrays::stream).min().orElseThrow();
  }

  double[] initial() {
    return moves.initial();
  }

  /** The kernel of one of the scenario's moves. */
  Kernel kernel(int move) {
    return moves.kernel(move);
  }

  /** The plant's index of each state at a step. */
  int[] members(int step) {
    return members.isEmpty() ? allStates : members.get(step);
  }

  /**
   * What one agent contributes on a move, as {@link BoundOutput#table} gives it. Move −1 stands for
   * the states at step 0.
   */
  double[][] values(int move) {
    if (move < 0) return atStart;
    return values.get(values.size() == 1 ? 0 : move);
  }

  /** The designed law at a step, or else what agents do without frames. */
  double[][] law(boolean hasFrames, int step) {
    if (hasFrames && !laws.isEmpty()) return laws.get(step);
    FiniteLaw chosen = hasFrames ? designed : withoutFrames;
    double[][] table = chosen.table(Math.min(step, chosen.steps() - 1));
    return members.isEmpty() ? table : Vectors.select(table, members(step));
  }
}
