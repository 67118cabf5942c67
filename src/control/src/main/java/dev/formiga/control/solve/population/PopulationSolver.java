package dev.formiga.control.solve.population;

import dev.formiga.control.compute.Progress;
import dev.formiga.control.model.population.HorizonModel;
import dev.formiga.control.model.population.PopulationFlow;
import dev.formiga.control.model.population.PopulationLoss;
import dev.formiga.control.solve.Solution;
import dev.formiga.control.solve.Solver;
import dev.formiga.control.solve.finite.FiniteMdp;
import dev.formiga.control.solve.finite.FiniteStageCost;
import dev.formiga.control.solve.finite.Projection;
import dev.formiga.control.solve.finite.TableBuilder;
import dev.formiga.runtime.law.TableLaw;
import java.util.BitSet;
import java.util.Map;

/**
 * Designs for a scenario's objective: the least effort · Σ E D(c_t ‖ C_t) + F(μ_1..μ_T). Its figure
 * {@code bound} is below every law's cost, and within 0.1% of the cost of the law as stored.
 */
public final class PopulationSolver implements Solver {
  private final PopulationProblem problem;
  private final HorizonModel model;
  private final Projection projection;

  /** The solver for a model whose scenario has an objective, over the projection's family. */
  public PopulationSolver(FiniteMdp mdp, Projection projection) {
    this.projection = projection;
    problem = new PopulationProblem(mdp);
    model = problem.model;
  }

  @Override
  public Solution solve(Progress progress) {
    BestResponse response = new BestResponse(problem, projection);
    DualNewton newton = new DualNewton(problem, response);
    newton.run(progress);
    PopulationFlow flow = response.flow;
    TableLaw stored = store(flow.law);
    flow.computeMarginals();
    double cost =
        Math.max(
                0,
                problem.mdp.scenario().effort() * divergence(flow)
                    + problem.loss.loss(flow.marginals))
            + userCost(flow);
    PopulationLoss.Summary summary = problem.loss.summarize(flow.marginals);
    Solution solution =
        new Solution(stored, cost, summary.tilt(), Map.of(), summary.notes())
            .with("bound", Math.min(newton.bound() + problem.costOffset, cost))
            .with("iterations", newton.steps());
    for (Map.Entry<String, ?> figure : summary.figures())
      solution = solution.with(figure.getKey(), figure.getValue());
    return solution;
  }

  /** Builds the table, and rounds the law as the table has. */
  private TableLaw store(double[][][] law) {
    TableBuilder builder =
        new TableBuilder(model.plant.states(), model.plant.actions(), model.steps);
    for (int t = 0; t < model.steps; t++) builder.add(t, law[t]);
    TableLaw stored = builder.build();
    for (int t = 0; t < model.steps; t++) law[t] = stored.table(t);
    return stored;
  }

  /** Σ_t E D(c_t ‖ C_t). */
  private double divergence(PopulationFlow flow) {
    double sum = 0;
    for (int t = 0; t < model.steps; t++) {
      FiniteStageCost stageCost = new FiniteStageCost(problem.mdp, t, new BitSet());
      for (int u = 0; u < model.actions; u++) {
        double[] law = flow.law[t][u];
        for (int x = 0; x < law.length; x++) {
          double mass = flow.marginals[t][x] * law[x];
          if (mass > 0) sum += mass * stageCost.logRatio(x, u, Math.log(law[x]));
        }
      }
    }
    return sum;
  }

  /** Σ_t E cost(x_t, u_t), which is 0 if the scenario has no cost of its own. */
  private double userCost(PopulationFlow flow) {
    double sum = 0;
    for (int t = 0; !problem.mdp.scenario().costs().isEmpty() && t < model.steps; t++) {
      double[][] cost = problem.userCost(t, model.kernels[t]);
      for (int u = 0; u < model.actions; u++) {
        for (int x = 0; x < model.states; x++) {
          double mass = flow.marginals[t][x] * flow.law[t][u][x];
          if (mass > 0) sum += mass * cost[u][x];
        }
      }
    }
    return sum;
  }
}
