package dev.formiga.control.solve.population;

import dev.formiga.control.model.population.MoveLoss;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The moves that one run of the solver plans for.
 *
 * @param moves each stage's move, as its position in {@link ClassModel#moves}
 * @param isCycle whether the first stage follows the last for ever
 * @param endValues for each class, V after the last stage; empty if that is 0, or in a cycle
 * @param endLoss what takes the place of the last term's loss at the last stage, if anything does
 * @param weightStage for each stage, the one whose weights it takes in a law with features
 */
record Span(
    List<Integer> moves,
    boolean isCycle,
    List<double[]> endValues,
    Optional<MoveLoss> endLoss,
    IntUnaryOperator weightStage) {
  /** A span in which each stage has weights of its own. */
  Span(List<Integer> moves, boolean isCycle, List<double[]> endValues, Optional<MoveLoss> endLoss) {
    this(moves, isCycle, endValues, endLoss, IntUnaryOperator.identity());
  }

  /** The moves from {@code from} up to {@code to}, with nothing after them. */
  static Span of(int from, int to, boolean isCycle) {
    return new Span(
        IntStream.range(from, to).boxed().toList(), isCycle, List.of(), Optional.empty());
  }

  int stages() {
    return moves.size();
  }
}
