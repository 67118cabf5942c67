package dev.formiga.control.filter;

import dev.formiga.control.io.InputException;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.start.GridlessStart;
import dev.formiga.control.sampling.TruePlant;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.finite.FiniteMdp;
import java.util.Optional;
import java.util.function.Function;

/**
 * Makes filters for a scenario's plant and sensors. Unless particles are asked for they are exact
 * where that is possible: the forward recursion for a finite plant, and Kalman's where the plant,
 * the sensors and {@code initial} are all linear and normal, even if written as equations.
 */
public final class Filters {
  private final FilterOptions options;
  private final Function<FilterOptions, Filter> maker;

  /** Builds the model. */
  public Filters(Scenario scenario, FilterOptions options) {
    this.options = options;
    Plant plant = scenario.plant();
    var unused = sensors(scenario);
    boolean exact = options.particles() == 0;
    Optional<MultivariateNormal> normal = exact ? kalmanStart(scenario) : Optional.empty();
    if (exact && plant.hasExactKernel()) {
      double[] initial = new FiniteMdp(scenario).initial();
      maker = chosen -> new ForwardFilter(scenario, initial, chosen.gate());
    } else if (normal.isPresent()) {
      Optional<MultivariateNormal> wide =
          GridlessStart.of(plant, scenario.ideals()).flatMap(GridlessStart::widened);
      maker = chosen -> KalmanFilter.of(scenario, normal.get(), wide, chosen.gate());
    } else {
      ParticleModel model = new ScenarioModel(scenario);
      maker = chosen -> new ParticleFilter(model, chosen);
    }
  }

  /** Whether a scenario's default filter is Kalman's. */
  public static boolean isKalman(Scenario scenario) {
    return kalmanStart(scenario).isPresent();
  }

  /** The first state's distribution, if it, the plant and the sensors are all linear and normal. */
  private static Optional<MultivariateNormal> kalmanStart(Scenario scenario) {
    boolean linear =
        sensors(scenario).channels().stream()
                .allMatch(channel -> KalmanFilter.takes(channel, scenario.plant()))
            && scenario.plant().linearGaussianStep().isPresent();
    return linear
        ? scenario.plant().normalStart(scenario.ideals(), new TruePlant(scenario).conditions())
        : Optional.empty();
  }

  /** The default filter for a scenario. */
  public static Filter of(Scenario scenario) {
    return of(scenario, FilterOptions.DEFAULT);
  }

  /** A filter for a scenario. */
  public static Filter of(Scenario scenario, FilterOptions options) {
    return new Filters(scenario, options).start();
  }

  /** A new filter, before its first reading. */
  public Filter start() {
    return maker.apply(options);
  }

  /** A new filter with a seed of its own. */
  public Filter start(long seed) {
    return maker.apply(options.withSeed(seed));
  }

  /** A scenario's sensors, which it must have. */
  public static Sensors sensors(Scenario scenario) {
    return scenario
        .sensors()
        .orElseThrow(
            () ->
                scenario
                    .location()
                    .error(
                        "the scenario has no sensor, so nothing says what its readings measure",
                        "Add one, as in sensor: {y: {mean: "
                            + scenario.plant().states().variables().get(0)
                            + ", std: 0.1}}"));
  }

  static InputException undefined(Scenario scenario, int t) {
    return scenario
        .location()
        .near("plant")
        .error(
            "the plant's state is not a finite number at step " + t,
            "Keep its equations defined and bounded wherever noise can take the state, as with sqrt(max(x, 0))");
  }
}
