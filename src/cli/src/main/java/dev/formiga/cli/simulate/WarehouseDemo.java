package dev.formiga.cli.simulate;

import dev.formiga.cli.output.Output;
import dev.formiga.control.Design;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.simulator.Plan;
import dev.formiga.simulator.Trial;
import dev.formiga.simulator.result.AgentPaths;

/** Draws the warehouse's floor and its robots every few steps. */
final class WarehouseDemo implements Demo {
  private static final int STEPS = 160;
  private static final int STEPS_PER_PICTURE = 20;

  /** The position of {@code loaded} in a state, after the row and the column. */
  private static final int LOADED = 2;

  private final Scenario scenario;
  private final Output print;
  private final CellSpace map;
  private int deliveries;

  WarehouseDemo(Scenario scenario, Output print) {
    this.scenario = scenario;
    this.print = print;
    map = (CellSpace) scenario.plant().states();
  }

  @Override
  public void introduce() {
    print.line(
        "%d robots carry goods across a warehouse. They block each other, and exchange no messages.",
        scenario.swarm().agents());
  }

  @Override
  public Trial trial(Design design, Plan plan) {
    print.line("Designed their lanes, which are one law for every robot.");
    return new Trial(scenario, design, plan.withSteps(STEPS)).withPaths();
  }

  @Override
  public void begin() {
    print.line("o empty   @ loaded   # wall or rack. Goods go from the left edge to the right.");
  }

  @Override
  public void step(int t, double[] state, double[] target, double[] action) {
    // The means say nothing that the picture of the floor does not.
  }

  @Override
  public void paths(int t, AgentPaths paths) {
    double[] now = paths.steps()[t];
    int width = now.length / paths.agents().length;
    for (int at = LOADED; t > 0 && at < now.length; at += width) {
      if (now[at] < paths.steps()[t - 1][at]) deliveries++;
    }
    if (t % STEPS_PER_PICTURE != 0) return;
    StringBuilder[] rows = new StringBuilder[map.rows()];
    for (int row = 0; row < rows.length; row++) {
      rows[row] = new StringBuilder();
      for (int col = 0; col < map.columns(); col++)
        rows[row].append(map.at(row, col) < 0 ? "# " : ". ");
    }
    for (int at = 0; at < now.length; at += width)
      rows[(int) now[at]].setCharAt(2 * (int) now[at + 1], now[at + LOADED] > 0 ? '@' : 'o');
    print.line("");
    print.line("step %d, %d delivered", t, deliveries);
    for (StringBuilder row : rows) print.line("%s", row.toString().stripTrailing());
  }

  @Override
  public String starter() {
    return "grid";
  }
}
