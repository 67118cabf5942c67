package dev.formiga.control.solve.population;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.Objective;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.FiniteStageCost;
import dev.formiga.control.solve.finite.Projection;
import dev.formiga.control.solve.finite.TableBuilder;
import dev.formiga.runtime.law.TableLaw;
import java.util.BitSet;

/**
 * Designs for a scenario's objective: the least effort · Σ E D(c_t ‖ C_t) + F(μ_1..μ_T). Its figure
 * {@code bound} is below every law's cost, and within 0.1% of the cost of the law as stored.
 */
public final class PopulationSolver implements Solver {
  private final HorizonModel model;
  private final PopulationLoss goal;
  private final Projection projection;

  private PopulationSolver(FiniteMdp problem, Projection projection) {
    Objective objective = problem.scenario().objective().orElseThrow();
    this.projection = projection;
    model = new HorizonModel(problem);
    goal =
        objective instanceof Objective.Density density
            ? new DensityLoss(model, density)
            : new TrackingLoss(model, (Objective.Track) objective);
  }

  /** The solver for a problem whose scenario has an objective, over the projection's family. */
  public static Solver solver(FiniteMdp problem, Projection projection) {
    return new PopulationSolver(problem, projection);
  }

  @Override
  public Solution solve(Progress progress) {
    BestResponse response = new BestResponse(model, goal, projection);
    DualNewton ascent = new DualNewton(model, goal, response);
    ascent.run(progress);
    TableLaw stored = store(response.law);
    response.computeMarginals();
    double cost =
        Math.max(
                0,
                model.problem.scenario().effort() * divergence(response)
                    + goal.loss(response.marginals))
            + userCost(response);
    Solution solution =
        new Solution(stored, cost)
            .with("bound", Math.min(ascent.bound() + model.costOffset, cost))
            .with("iterations", ascent.steps());
    return goal.describe(solution, response.marginals);
  }

  /** Builds the table, and rounds the law as the table has. */
  private TableLaw store(double[][][] law) {
    TableBuilder builder =
        new TableBuilder(
            model.problem.plant().states(), model.problem.plant().actions(), model.steps);
    for (int t = 0; t < model.steps; t++) builder.add(t, law[t]);
    TableLaw stored = builder.build();
    for (int t = 0; t < model.steps; t++) law[t] = stored.table(t);
    return stored;
  }

  /** Σ_t E D(c_t ‖ C_t). */
  private double divergence(BestResponse response) {
    double sum = 0;
    for (int t = 0; t < model.steps; t++) {
      FiniteStageCost stageCost = new FiniteStageCost(model.problem, t, new BitSet());
      for (int u = 0; u < model.actions; u++) {
        double[] law = response.law[t][u];
        for (int x = 0; x < law.length; x++) {
          double mass = response.marginals[t][x] * law[x];
          if (mass > 0) sum += mass * stageCost.logRatio(x, u, Math.log(law[x]));
        }
      }
    }
    return sum;
  }

  /** Σ_t E cost(x_t, u_t), which is 0 if the scenario has no cost of its own. */
  private double userCost(BestResponse response) {
    double sum = 0;
    double[] mass = new double[model.states];
    for (int t = 0; model.problem.scenario().cost().isPresent() && t < model.steps; t++) {
      for (int u = 0; u < model.actions; u++) {
        Vectors.multiply(response.marginals[t], response.law[t][u], mass);
        sum += Vectors.dot(mass, model.problem.userCost(t)[u]);
      }
    }
    return sum;
  }
}
