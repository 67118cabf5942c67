package dev.formiga.control.solve.affine;

import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.internal.numerics.Lyapunov;
import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.control.solve.QuadraticCost;
import dev.formiga.control.solve.linear.Dare;
import dev.formiga.control.solve.linear.RegulatorProblem;
import dev.formiga.control.step.DifferentiableStep;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.MatrixFeatures_DDRM;
import org.ejml.simple.SimpleMatrix;

/**
 * The law that holds a plant at its cheapest equilibrium for ever. With the plant's derivatives A
 * and B there, and the cost's curvatures Q, S and R by xx, ux and uu, the value's curvature V
 * solves the algebraic Riccati equation of (A − BR⁻¹S, B, Q − SᵀR⁻¹S, R), and
 *
 * <pre>
 * K = −(R + BᵀVB)⁻¹(S + BᵀVA)
 * </pre>
 *
 * An action that the equilibrium holds at a limit has no feedback.
 */
final class StationaryDesign {
  /** The plant has arrived once each variable is within this share of its range. */
  private static final double ARRIVED = 1e-3;

  /** The approach to the equilibrium is followed for 2 to the power of this many steps. */
  private static final int DOUBLINGS = 20;

  /** Of two equilibria whose costs differ by less than this share, the first is kept. */
  private static final double TIE = 1e-6;

  /** The same for costs that are only as exact as the gaps' moments. */
  private static final double SETTLED_TIE = 1e-4;

  /** The most times that an equilibrium is found again for new moments of the gaps. */
  private static final int MAX_ROUNDS = 2000;

  /** A value below this share of its range is what the search has left of a 0. */
  private static final double NEGLIGIBLE = 1e-7;

  final LocalLaw law;

  private final PathProblem problem;
  private final EquilibriumSearch equilibrium;
  private final Location location;
  private final int n;

  private StationaryDesign(PathProblem problem, EquilibriumSearch equilibrium, Location location) {
    this.problem = problem;
    this.equilibrium = equilibrium;
    this.location = location;
    n = problem.states.dimension();
    LocalModel model = regulator();
    law = new LocalLaw(problem, model, problem.noiseAt(model));
  }

  /**
   * Searches from a point, and then from points that are scattered over the ranges.
   *
   * @param starts the number of all those points
   * @param location where the scenario asks for a law with no end
   */
  static StationaryDesign of(PathProblem problem, double[] first, int starts, Location location) {
    QuadraticCost cost = problem.stationaryCost();
    List<EquilibriumSearch> found = new ArrayList<>();
    for (int start = 0; start < starts; start++) {
      double[] point = start == 0 ? first.clone() : scattered(problem, first, start);
      problem.varyingStds.guessMoments(point);
      EquilibriumSearch search = new EquilibriumSearch(problem, cost, point);
      if (search.run()) found.add(search);
    }
    if (found.isEmpty()) {
      problem.varyingStds.requireAt(first, "where the search begins");
      throw noEquilibrium(location, starts);
    }
    if (!problem.varyingStds.isEmpty()) return cheapestSettled(problem, cost, found, location);
    EquilibriumSearch best = found.get(0);
    for (EquilibriumSearch other : found) {
      if (isClearlyLess(other.cost(), best.cost(), problem)) best = other;
    }
    return new StationaryDesign(problem, best, location);
  }

  private static NotConvergedException noEquilibrium(Location location, int starts) {
    return new NotConvergedException(
        location.place(),
        "the design found no cheapest state at which the plant can rest, from "
            + Numbers.count(starts, "start"),
        "Check that actions within their ranges can hold every variable still, and that the cost has a minimum. For a plant that keeps moving, give a number of steps");
  }

  /**
   * If an ideal's std varies, equilibria are compared by their laws' expected costs, for the reason
   * that {@link PathSearch#rank} gives. One that has no law is refused only if it is the cheapest
   * with no noise.
   */
  private static StationaryDesign cheapestSettled(
      PathProblem problem, QuadraticCost cost, List<EquilibriumSearch> found, Location location) {
    StationaryDesign best = null;
    RuntimeException refusal = null;
    double refusedCost = Double.POSITIVE_INFINITY;
    double leastCost = Double.POSITIVE_INFINITY;
    for (EquilibriumSearch search : found) {
      double plain = plainCost(problem, search);
      try {
        StationaryDesign design = new StationaryDesign(problem, search, location).settled(cost);
        leastCost = Math.min(leastCost, Math.min(plain, design.cost()));
        if (best == null || isClearlyLess(design.expectedCost(), best.expectedCost(), problem))
          best = design;
      } catch (InputException | NotConvergedException noLaw) {
        if (refusal == null || plain < refusedCost) refusal = noLaw;
        refusedCost = Math.min(refusedCost, plain);
      }
    }
    if (best == null || isClearlyLess(refusedCost, leastCost, problem))
      throw Objects.requireNonNull(refusal);
    best.requireIdealStds();
    return best;
  }

  /** The design near this one whose gaps' moments are those of its own law in the long run. */
  private StationaryDesign settled(QuadraticCost cost) {
    GapIteration iteration = new GapIteration(problem.varyingStds);
    StationaryDesign design = this;
    for (int round = 0; round < MAX_ROUNDS; round++) {
      if (!iteration.advance(List.of(design.spread()), GapIteration.TOLERANCE)) {
        if (iteration.agrees()) return design;
        break;
      }
      EquilibriumSearch search = new EquilibriumSearch(problem, cost, design.equilibrium.point());
      if (!search.run()) break;
      design = new StationaryDesign(problem, search, location);
    }
    design.requireIdealStds();
    throw new NotConvergedException(
        location.place(),
        "the equilibrium and the spread about it do not settle within "
            + Numbers.count(MAX_ROUNDS, "round")
            + ", as an ideal's std depends on the one and prices the other",
        "Let that std change less steeply, or add a cost that fixes the equilibrium");
  }

  /** How runs scatter about the equilibrium in the long run. */
  private StepSpread spread() {
    SimpleMatrix closedLoop = SimpleMatrix.wrap(law.closedLoop).transpose();
    return law.spread(
        Lyapunov.stationaryCovariance(closedLoop, SimpleMatrix.wrap(law.addedCovariance))
            .orElseThrow(this::unstable)
            .getDDRM(),
        problem.step);
  }

  private void requireIdealStds() {
    problem.varyingStds.requireNear(spread(), problem);
  }

  /** The cost of a step at the equilibrium, with no noise. */
  double cost() {
    double cost = plainCost(problem, equilibrium);
    return Math.abs(cost) < NEGLIGIBLE * NEGLIGIBLE * problem.effort ? 0 : cost;
  }

  private static double plainCost(PathProblem problem, EquilibriumSearch search) {
    return search.cost() - problem.widthTerms(List.of(search.point()));
  }

  private double expectedCost() {
    return cost() + law.costOfNoise;
  }

  private static boolean isClearlyLess(double cost, double other, PathProblem problem) {
    double tie = problem.varyingStds.isEmpty() ? TIE : SETTLED_TIE;
    return cost < other - tie * (Math.abs(other) + problem.effort);
  }

  private static double[] scattered(PathProblem problem, double[] first, int start) {
    Noise random = new Noise(0, start);
    double[] point = first.clone();
    for (int j = 0; j < problem.step.width(); j++)
      point[j] = random.nextDouble(problem.axis(j).min(), problem.axis(j).max());
    return point;
  }

  /** As along a path, the plant's curvature is included only where the law needs it. */
  private LocalModel regulator() {
    if (problem.isLinearInActions) {
      try {
        return solveRiccati();
      } catch (InputException noLaw) {
        // The cost may be flat, so that only the plant's curvature makes this equilibrium the best.
      }
    }
    equilibrium.includePlantCurvature();
    return solveRiccati();
  }

  /** The stabilising solution of the Riccati equation and its gain. */
  private LocalModel solveRiccati() {
    SimpleMatrix jacobian = SimpleMatrix.wrap(equilibrium.jacobian);
    SimpleMatrix curvature = SimpleMatrix.wrap(equilibrium.curvature);
    int width = curvature.getNumRows();
    // An action that moves nothing and costs only its own square gets a gain of 0.
    SimpleMatrix freeJacobian = jacobian.copy();
    SimpleMatrix freeCurvature = curvature.copy();
    for (int j = n; j < width; j++) {
      if (!problem.isAtLimit(equilibrium.point(), j - n)) continue;
      freeJacobian.setColumn(j, 0, new double[n]);
      freeCurvature.setRow(j, 0, new double[width]);
      freeCurvature.setColumn(j, 0, new double[width]);
      freeCurvature.set(j, j, 1);
    }
    SimpleMatrix value =
        value(
            RegulatorProblem.of(
                freeJacobian.cols(0, n), freeJacobian.cols(n, width), freeCurvature));
    SimpleMatrix free = freeCurvature.plus(freeJacobian.transpose().mult(value).mult(freeJacobian));
    SimpleMatrix all = curvature.plus(jacobian.transpose().mult(value).mult(jacobian));
    SimpleMatrix gain =
        free.extractMatrix(n, width, n, width).solve(free.extractMatrix(n, width, 0, n)).negative();
    return new LocalModel(
        equilibrium.point(),
        equilibrium.jacobian,
        gain.getDDRM(),
        all.extractMatrix(n, width, n, width).getDDRM(),
        equilibrium.substeps(),
        value.getDDRM());
  }

  /** V, or a refusal that says why there is none. */
  private SimpleMatrix value(RegulatorProblem linear) {
    if (!MatrixFeatures_DDRM.isPositiveDefinite(linear.r().getDDRM()))
      throw location.error(
          "the cost does not rise with every change of the actions" + atEquilibrium(),
          "Give each action a normal under ideal.action, or raise effort");
    if (linear.unobservableModes().drifting().isPresent())
      throw location.error(
          "no cost stops the plant from drifting away from its equilibrium" + atEquilibrium(),
          "Give every variable that can drift, such as a position, a cost or a normal under ideal.state, or leave it out of the plant");
    return Dare.solve(linear.a(), linear.b(), linear.q(), linear.r())
        .orElseThrow(() -> Dare.isStabilisable(linear.a(), linear.b()) ? noMinimum() : unstable())
        .x();
  }

  private RuntimeException noMinimum() {
    return location.error(
        "it costs less to keep moving than to stay at the equilibrium that was found"
            + atEquilibrium(),
        "Start nearer the goal or raise starts, or with then: hold add a final_cost that ends the path there. For a plant that should keep moving, give a number of steps");
  }

  private RuntimeException unstable() {
    return location.error(
        "no linear feedback holds the plant at its cheapest equilibrium" + atEquilibrium(),
        "Check that the actions can move every variable that does not settle by itself, and widen the range of any action that is at its limit there");
  }

  /**
   * Follows the law with no noise from a point until it arrives, and returns how far from the
   * equilibrium each variable comes on the way.
   *
   * @param limits how far each variable may come
   * @param origin how a message names the point
   * @param fix what to do if the plant does not arrive
   */
  double[] approach(double[] start, double[] limits, String origin, String fix) {
    DifferentiableStep step = problem.step.copy();
    double[] rest = equilibrium.point();
    double[] point = rest.clone();
    double[] state = Arrays.copyOf(start, n);
    double[] farthest = new double[n];
    boolean isWithinLimits = true;
    for (int t = 0; t < 1 << DOUBLINGS && isWithinLimits; t++) {
      System.arraycopy(state, 0, point, 0, n);
      System.arraycopy(rest, n, point, n, problem.low.length);
      boolean hasArrived = true;
      for (int v = 0; v < n; v++) {
        double gap = problem.states.difference(v, state[v], rest[v]);
        farthest[v] = Math.max(farthest[v], Math.abs(gap));
        isWithinLimits &= farthest[v] <= limits[v];
        hasArrived &= farthest[v] <= limits[v] && Math.abs(gap) <= ARRIVED * problem.range(v);
        for (int i = 0; i < problem.low.length; i++)
          point[n + i] += law.model.gain().get(i, v) * gap;
      }
      if (hasArrived) return farthest;
      for (int i = 0; i < problem.low.length; i++) point[n + i] = problem.clamp(i, point[n + i]);
      if (isWithinLimits) problem.varyingStds.requireAt(point, "on the way to the equilibrium");
      step.mean(point, equilibrium.substeps(), state);
    }
    throw location.error(
        "linear feedback does not bring the plant from %s to its cheapest equilibrium%s%s"
            .formatted(
                origin,
                atEquilibrium(),
                isWithinLimits ? "" : ", within the ranges and max_deviation"),
        fix);
  }

  /** Each variable's greatest std after 0, 1, 2, 4, 8 and so on steps from a covariance. */
  double[] greatestStds(DMatrixRMaj covariance) {
    double[] greatest = LocalLaw.stds(covariance);
    DMatrixRMaj power = law.closedLoop;
    DMatrixRMaj added = law.addedCovariance;
    for (int k = 0; k <= DOUBLINGS; k++) {
      double[] stds = LocalLaw.stds(LocalLaw.propagate(covariance, power, added));
      Arrays.setAll(greatest, v -> Math.max(greatest[v], stds[v]));
      added = LocalLaw.propagate(added, power, added);
      power = CommonOps_DDRM.mult(power, power, null);
    }
    return greatest;
  }

  /** The equilibrium, to end a message, as in " at angle=3.142 torque=0". */
  private String atEquilibrium() {
    StringJoiner text = new StringJoiner(" ", " at ", "");
    for (int j = 0; j < problem.step.width(); j++) {
      double value = equilibrium.point()[j];
      double shown = Math.abs(value) < NEGLIGIBLE * problem.range(j) ? 0 : value;
      text.add(problem.axis(j).name() + "=" + Numbers.show(shown, 4));
    }
    return text.toString();
  }
}
