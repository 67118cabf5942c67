package dev.formiga.control.solve.affine;

import dev.formiga.control.step.DifferentiableStep;
import dev.formiga.control.step.StepNoise;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;

/** The law at each step of a path, and the covariances that it leads to. */
final class PathLaws {
  final List<LocalLaw> laws = new ArrayList<>();

  /** The state's covariance at each of the steps 0 to T. */
  final List<DMatrixRMaj> covariances = new ArrayList<>();

  /** What the first state's spread, the draws and the plant's noise add to the expected cost. */
  final double costOfNoise;

  /** Takes a recursion that has just run about the path, and what gives the plant's noise. */
  PathLaws(
      PathProblem problem,
      double[][] path,
      BackwardPass backward,
      Function<LocalModel, StepNoise> noise) {
    DMatrixRMaj covariance = problem.initial.covariance().getDDRM();
    covariances.add(covariance);
    double sum = LocalLaw.costOfErrors(backward.stateCurvatures[0], covariance);
    for (int t = 0; t < problem.horizon; t++) {
      LocalModel model = backward.modelAt(t, path[t]);
      LocalLaw law = new LocalLaw(problem, model, noise.apply(model));
      laws.add(law);
      sum += law.costOfNoise;
      covariance = LocalLaw.propagate(covariance, law.closedLoop, law.addedCovariance);
      covariances.add(covariance);
    }
    costOfNoise = sum;
  }

  /** How runs scatter about each point but the last. The step is the thread's own. */
  List<StepSpread> spreads(DifferentiableStep step) {
    return IntStream.range(0, laws.size())
        .mapToObj(t -> laws.get(t).spread(covariances.get(t), step))
        .toList();
  }
}
