package dev.formiga.bench;

import dev.formiga.control.replan.FleetPlan;
import dev.formiga.control.replan.FleetReport;
import dev.formiga.control.replan.Planner;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.simulator.PlanTrial;
import dev.formiga.simulator.result.Conclusion;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;

/** Times what the planner node does for each of some plans, apart from releasing it. */
public final class Replan {
  private static final int PLANS = 8;

  private Replan() {}

  /** The arguments are a scenario, and any changes to it, such as {@code replan.every=5}. */
  @SuppressWarnings("SystemOut")
  public static void main(String[] arguments) {
    FleetPlan plan = Planner.first(read(arguments).toScenarioFrom(0), 0);
    System.out.println("| First step | Read and design, s | Trial, s | Verdict |");
    System.out.println("|--:|--:|--:|---|");
    for (int i = 0; i < PLANS; i++) {
      long began = System.nanoTime();
      ScenarioFile file = read(arguments);
      long step = plan.first() + file.replanTiming().every();
      plan = Planner.next(plan, file.toScenarioFrom(step), step, FleetReport.NONE);
      long designed = System.nanoTime();
      Conclusion verdict = PlanTrial.run(plan, Duration.ofMinutes(10)).conclusion();
      System.out.printf(
          Locale.ROOT,
          "| %d | %.2f | %.2f | %s |%n",
          step,
          (designed - began) / 1e9,
          (System.nanoTime() - designed) / 1e9,
          verdict.text());
    }
  }

  private static ScenarioFile read(String[] arguments) {
    ScenarioFile file = ScenarioFile.read(Path.of(arguments[0]));
    for (int i = 1; i < arguments.length; i++) {
      String[] change = arguments[i].split("=", 2);
      file = file.with(change[0], change[1]);
    }
    return file;
  }
}
