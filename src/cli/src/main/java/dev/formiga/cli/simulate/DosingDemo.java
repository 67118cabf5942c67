package dev.formiga.cli.simulate;

import dev.formiga.cli.output.Output;
import dev.formiga.control.Design;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.simulator.Plan;
import dev.formiga.simulator.Trial;
import java.util.Locale;

/** Draws the dosing fleet's level and target, as a plot in which time runs down the terminal. */
final class DosingDemo implements Demo {
  private static final int PLOT_WIDTH = 51;

  private final Scenario scenario;
  private final Output print;
  private final Axis columns;

  DosingDemo(Scenario scenario, Output print) {
    this.scenario = scenario;
    this.print = print;
    Axis level = ((ProductSpace) scenario.plant().states()).axes().get(0);
    double margin = (level.max() - level.min()) / 4;
    columns = Axis.range(level.name(), level.min() + margin, level.max() - margin, PLOT_WIDTH);
  }

  @Override
  public void introduce() {
    print.line(
        "%d microrobots hold a drug level on a moving target. Each can only run its pump or not.",
        scenario.swarm().agents());
  }

  @Override
  public Trial trial(Design design, Plan plan) {
    print.line(
        "Designed their controller: %d steps, at a cost of %.2f nats.",
        scenario.schedule().horizon(), design.cost());
    return new Trial(scenario, design, plan);
  }

  @Override
  public void begin() {
    print.line("step  level  target  pumps on  %s", "* level   | target");
  }

  @Override
  public void step(int t, double[] state, double[] target, double[] action) {
    StringBuilder plot = new StringBuilder(" ".repeat(PLOT_WIDTH));
    if (!Double.isNaN(target[0])) plot.setCharAt(columns.nearest(target[0]), '|');
    plot.setCharAt(columns.nearest(state[0]), '*');
    print.line(
        "%4d  %5.2f  %6s  %8s  %s",
        t,
        state[0],
        shown("%.2f", target[0]),
        shown("%.0f%%", 100 * action[0]),
        plot.toString().stripTrailing());
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String shown(String format, double value) {
    return Double.isNaN(value) ? "" : String.format(Locale.ROOT, format, value);
  }

  @Override
  public String starter() {
    return "equations";
  }
}
