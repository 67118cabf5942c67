package dev.formiga.fleet.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.formiga.control.internal.numerics.Circular;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.density.NormalIdeal;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.TargetTrajectory;
import dev.formiga.fleet.broadcast.BroadcasterStatus;
import dev.formiga.fleet.page.LawPicture;
import dev.formiga.fleet.page.PageData;
import dev.formiga.fleet.payload.Belief;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a broadcaster tells those who watch it, as one JSON object. It serves one thread. */
final class Telemetry {
  /** The topic of telemetry messages, below the fleet's own. */
  static final String TOPIC = "bulletin";

  /** Any message on this topic asks the leader for telemetry. */
  static final String REQUEST_TOPIC = "bulletin/ask";

  static final int MAX_BYTES = 1 << 18;

  /** A broadcaster waits longer after a large message, to keep to this rate. */
  static final int BYTES_A_SECOND = 40_000;

  /** A larger law or target is left out, so that watching takes little from the broadcaster. */
  private static final int MAX_WORK = 1 << 18;

  private static final int VARIABLES = 8;

  private static final Space NO_STATES = new ProductSpace(List.of());

  private final Function<Controller, @Nullable Scenario> models;
  private @Nullable Scenario scenario;
  private @Nullable TargetTrajectory targets;
  private @Nullable Controller drawn;
  private @Nullable LawPicture picture;

  Telemetry(Function<Controller, @Nullable Scenario> models) {
    this.models = models;
  }

  byte[] write(BroadcasterStatus status) {
    Controller controller = status.controller();
    LawPicture lawPicture = controller.isMixed() ? null : follow(controller);
    long step = Math.max(0, status.step() - 1);
    List<Belief.VariableEstimate> estimates =
        status.belief() == null ? List.of() : status.belief().estimates();
    Map<String, Object> data = new LinkedHashMap<>();
    data.put("step", step);
    data.put("horizon", status.controller().schedule().horizon());
    data.put("overruns", status.overruns());
    data.put("malformed", status.malformed());
    data.put("readingAge", status.readingAge() < 0 ? Double.NaN : status.readingAge() / 1e9);
    // A mixed fleet has no one state or law to draw, and only its meter is shown.
    data.put(
        "estimates",
        describe(controller.isMixed() ? NO_STATES : controller.states(), estimates, step));
    if (lawPicture != null) addLaw(data, lawPicture, controller, step, estimates);
    return PageData.json(data).getBytes(UTF_8);
  }

  /** Takes up the controller's own model if it is a new one, and returns the picture of its law. */
  private LawPicture follow(Controller controller) {
    if (picture == null || controller != drawn) {
      scenario = models.apply(controller);
      targets = scenario == null ? null : new TargetTrajectory(scenario);
      picture = new LawPicture(controller.law(), window());
      drawn = controller;
    }
    return picture;
  }

  private List<Map<String, Object>> describe(
      Space states, List<Belief.VariableEstimate> estimates, long step) {
    double[] wanted = estimates.isEmpty() ? null : idealMean(step);
    List<Map<String, Object>> described = new ArrayList<>();
    for (Belief.VariableEstimate estimate :
        estimates.subList(0, Math.min(VARIABLES, estimates.size()))) {
      int variable = states.variables().indexOf(estimate.name());
      Map<String, Object> one = new LinkedHashMap<>();
      one.put("name", PageData.clip(estimate.name(), 60));
      one.put("std", estimate.std());
      boolean ideal = Double.isNaN(estimate.target()) && variable >= 0;
      double target = ideal && wanted != null ? wanted[variable] : estimate.target();
      // On a circle the three are shown in the same turn, so that their distances are true.
      Axis circle = variable < 0 ? null : states.circle(variable);
      double mean =
          circle == null ? estimate.mean() : Circular.near(circle, estimate.mean(), target);
      one.put(
          "reading",
          circle == null ? estimate.reading() : Circular.near(circle, estimate.reading(), mean));
      one.put("mean", mean);
      one.put("target", target);
      if (states instanceof NamedSpace named && variable >= 0 && named.size() <= 256) {
        one.put("names", named.names().stream().map(name -> PageData.clip(name, 30)).toList());
      }
      described.add(one);
    }
    return described;
  }

  /** E[x] under the ideal at a step of the run, or for named states the most wanted one. */
  private double @Nullable [] idealMean(long step) {
    TargetTrajectory wanted = targets;
    if (scenario == null || wanted == null) return null;
    Space states = scenario.plant().states();
    boolean shown = states.size() <= MAX_WORK && scenario.schedule().lawStep(step - 1) >= 0;
    TargetTrajectory.StepTarget stepTarget = shown ? wanted.at(step) : null;
    if (stepTarget == null) return null;
    double[] probabilities = stepTarget.probabilities();
    if (states instanceof NamedSpace) {
      return states.point(
          IntStream.range(0, probabilities.length)
              .reduce(0, (a, b) -> probabilities[b] > probabilities[a] ? b : a));
    }
    return IntStream.range(0, states.dimension())
        .mapToDouble(v -> wanted.concern(v) ? stepTarget.mean()[v] : Double.NaN)
        .toArray();
  }

  private static void addLaw(
      Map<String, Object> data,
      LawPicture picture,
      Controller controller,
      long step,
      List<Belief.VariableEstimate> estimates) {
    int lawStep = controller.schedule().lawStep(step);
    if (lawStep < 0 || picture.frameWork() > MAX_WORK) return;
    data.put("layout", picture.layout());
    data.put("law", picture.frame(lawStep));
    if (estimates.stream()
        .map(Belief.VariableEstimate::name)
        .toList()
        .equals(controller.states().variables())) {
      double[] here =
          picture.at(
              lawStep, estimates.stream().mapToDouble(Belief.VariableEstimate::mean).toArray());
      if (here != null) data.put("here", here);
    }
  }

  /** A linear plant has no axes, so its law is drawn where it starts and where it should be. */
  private List<double[]> window() {
    List<double[]> corners = new ArrayList<>();
    if (scenario == null || !(scenario.ideals() instanceof Ideals.Normal linear)) return corners;
    MultivariateNormal initial = linear.initial();
    NormalIdeal ideal = linear.state();
    for (int deviations : new int[] {-3, 3}) {
      double[] start = new double[initial.mean().getNumRows()];
      double[] wanted = new double[start.length];
      for (int v = 0; v < start.length; v++) {
        start[v] = initial.mean().get(v) + deviations * Math.sqrt(initial.covariance().get(v, v));
        wanted[v] =
            ideal == null || Double.isInfinite(ideal.std(v))
                ? start[v]
                : ideal.mean().get(v) + deviations * ideal.std(v);
      }
      corners.addAll(List.of(start, wanted));
    }
    return corners;
  }
}
