package dev.formiga.simulator.metrics;

import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.model.Faults;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.runtime.Controller;
import dev.formiga.simulator.context.TrialContext;
import dev.formiga.simulator.result.FaultInterval;
import dev.formiga.simulator.result.Figure;
import dev.formiga.simulator.result.Setup;
import java.util.ArrayList;
import java.util.List;

/** Puts a trial's faults, and what its user should know, into words. */
public final class TrialNotes {
  private TrialNotes() {}

  /** Each fault, with the steps that it affects. */
  public static List<FaultInterval> faultIntervals(Faults faults, int steps) {
    Faults.LinkFaults link = faults.link();
    Faults.AgentFaults shares = faults.agents();
    Faults.SensorFaults sensing = faults.sensing();
    int end = steps - 1;
    List<FaultInterval> all = new ArrayList<>();
    String bursts =
        link.burst() > 1 ? ", " + Numbers.show(link.burst()) + " in a row on average" : "";
    share(all, "loss", link.loss(), "of frames lost" + bursts, end);
    if (link.delay() > 0)
      all.add(
          new FaultInterval("delay", "frames take " + Numbers.count(link.delay(), "step"), 0, end));
    share(all, "repeat", link.repeat(), "of frames repeated", end);
    share(all, "reorder", link.reorder(), "of frames overtaken", end);
    share(all, "dead", shares.dead(), "of agents dead", end);
    share(all, "stuck", shares.stuck(), "of agents stuck", end);
    share(all, "late", shares.late(), "of agents join late", Math.min(end, shares.joinBy() - 1));
    Faults.Outage outage = faults.outage();
    if (outage.last() >= 0 && outage.first() <= end)
      all.add(
          new FaultInterval(
              "outage", "no broadcaster", outage.first(), Math.min(end, outage.last())));
    if (faults.restart() >= 0 && faults.restart() <= end)
      all.add(
          new FaultInterval(
              "restart", "the broadcaster restarts", faults.restart(), faults.restart()));
    if (sensing.noise() != null)
      all.add(new FaultInterval("sensor", "sensor noise of " + sensing.noise().text(), 0, end));
    if (sensing.bias() != null)
      all.add(new FaultInterval("sensor", "sensor bias of " + sensing.bias().text(), 0, end));
    share(all, "sensor", sensing.dropout(), "of readings missing", end);
    return List.copyOf(all);
  }

  private static void share(
      List<FaultInterval> all, String kind, double share, String what, int last) {
    if (share > 0)
      all.add(new FaultInterval(kind, Numbers.show(100 * share) + "% " + what, 0, last));
  }

  /** What the user should know about how the runs went. */
  public static List<String> notes(
      List<TrialContext> classes, Setup setup, List<Figure> figures, FigureAggregator runs) {
    TrialContext context = classes.get(0);
    Controller given = context.controller.given;
    List<String> notes = new ArrayList<>();
    boolean idled = runs.idled();
    if (runs.diverged())
      notes.add(
          "Some plant's state stopped being a finite number: the loop is unstable, or its equations are undefined there.");
    else if (figures.stream().anyMatch(TrialNotes::isInfiniteCost))
      notes.add(
          "The cost is infinite: some path took an action or reached a state that is forbidden, or at which a cost is not finite.");
    if (idled && !context.faults.any() && setup.engine().equals(Setup.LIVE))
      notes.add(
          "At some steps agents did not act on a fresh frame: it came too late, or the law had no action.");
    else if (idled && !context.faults.any())
      notes.add(
          "At some steps the law had no action: a state was "
              + (given.classes().stream().anyMatch(each -> each.law().path().isPresent())
                  ? "further from the path than controller.max_deviation"
                  : "outside its axes or forbidden")
              + ", or the controller had ended.");
    if (idled && !given.hasSafeAction()) {
      notes.add(
          "The controller has no safe_action, so agents with nothing to act on kept their last action. It cannot run live without one.");
    }
    notes.addAll(context.broadcaster.notes);
    if (given.swarm().shared() != context.size.shared)
      notes.add("The controller was designed for the other coupling. It ran with this scenario's.");
    if (classes.stream()
        .anyMatch(each -> each.plant.onGrid && !each.scenario.simulation().vary().isEmpty()))
      notes.add("The design model has one set of constants, so simulation.vary was not applied.");
    if (!context.size.shared && context.scenario.sensors().isPresent())
      notes.add("Independent agents read their own state, so the sensor block was not applied.");
    if (context.faults.outage().first() >= context.timeline.steps
        || context.faults.restart() >= context.timeline.steps)
      notes.add("The outage or restart comes after the last step, so it had no effect.");
    if (!context.broadcaster.needsReadings
        && context.objective.isSteered()
        && context.faults.sensing().dropout() > 0)
      notes.add("With no feedback nothing reads the output, so its dropouts had no effect.");
    for (NamedOutput output : context.fleet.outputs()) {
      String mean = output.name() + "_mean";
      if (figures.stream()
          .anyMatch(one -> one.name().equals(mean) && !Double.isFinite(one.value())))
        notes.add(
            "outputs."
                + output.name()
                + " was not a finite number for some agent. Make it finite in every state that a plant can reach.");
    }
    return List.copyOf(notes);
  }

  private static boolean isInfiniteCost(Figure figure) {
    return figure.name().equals(CostMetric.NAME) && Double.isInfinite(figure.value());
  }
}
