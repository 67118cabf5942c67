package dev.formiga.simulator.fleet;

import dev.formiga.control.dynamics.Noise;
import dev.formiga.control.model.Faults;
import dev.formiga.control.model.Sensors;
import dev.formiga.control.sampling.ReadingSampler;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.simulator.context.StepContext;
import dev.formiga.simulator.context.TrialContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the broadcaster and the agents read, faults included. A fault that names no reading applies
 * to the broadcaster's readings or, if it has none, to each agent's reading of its own state.
 * Threads may share one.
 */
public final class SensorModel {
  private static final String OUTPUT = Reading.OUTPUT;

  private final TrialContext context;
  private final Faults.SensorFaults faults;
  private final @Nullable Sensors sensors;
  private final @Nullable ReadingSampler readings;
  private final Errors central;
  private final Errors own;

  /** The bias and noise of each of some readings. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Errors(List<String> names, double[] bias, double[] noise, double dropout) {
    void disturb(double[] values, Noise random) {
      for (int i = 0; i < bias.length; i++)
        values[i] += bias[i] + (noise[i] > 0 ? noise[i] * random.nextGaussian() : 0);
    }

    boolean drops(Noise random) {
      return dropout > 0 && random.nextDouble() < dropout;
    }
  }

  public SensorModel(TrialContext context) {
    this.context = context;
    faults = context.faults.sensing();
    sensors = context.broadcaster.readsSensors ? context.scenario.sensors().orElse(null) : null;
    readings =
        sensors == null
            ? null
            : new ReadingSampler(context.plant.model, sensors, context.plant.varied);
    List<String> variables = context.plant.states.variables();
    List<String> received =
        sensors != null
            ? sensors.names()
            : context.size.shared
                ? variables
                : context.broadcaster.hasFeedback ? List.of(OUTPUT) : List.of();
    List<String> numbers = new ArrayList<>(received);
    if (!context.size.shared) numbers.addAll(variables);
    if (context.objective.isSteered()) numbers.add(OUTPUT);
    numbers.removeIf(this::isSymbol);
    // In a mixed fleet a fault may be meant for the readings of another class.
    if (!context.fleet.isMixed()) {
      requireNames(faults.noise(), numbers);
      requireNames(faults.bias(), numbers);
    }
    central = errors(received, true);
    own =
        errors(
            context.size.shared ? List.of() : variables,
            received.isEmpty() && !context.objective.isSteered());
  }

  private boolean isSymbol(String name) {
    if (sensors != null)
      return sensors.names().contains(name)
          && !sensors.symbols().get(sensors.names().indexOf(name)).isEmpty();
    return context.plant.states instanceof NamedSpace
        && context.plant.states.variables().contains(name);
  }

  private boolean isContinuous(String name) {
    int variable = sensors == null ? context.plant.states.variables().indexOf(name) : -1;
    Axis axis = variable < 0 ? null : context.plant.states.axis(variable);
    return axis == null ? !isSymbol(name) : axis.isRange();
  }

  private void requireNames(Faults.@Nullable ReadingError error, List<String> numbers) {
    if (error == null) return;
    if (!error.byName().isEmpty()) {
      error.requireNames(numbers);
    } else if (numbers.stream().noneMatch(this::isContinuous)) {
      throw error
          .location()
          .error(
              "no reading of this plant is a continuous number",
              "Use dropout, or name the readings, as in {level: 0.1}");
    }
  }

  private Errors errors(List<String> names, boolean takesUnnamed) {
    return new Errors(
        names,
        sizes(faults.bias(), names, takesUnnamed),
        sizes(faults.noise(), names, takesUnnamed),
        takesUnnamed ? faults.dropout() : 0);
  }

  private double[] sizes(
      Faults.@Nullable ReadingError error, List<String> names, boolean takesUnnamed) {
    return names.stream()
        .mapToDouble(
            name -> {
              if (error == null) return 0;
              if (!error.byName().isEmpty()) return error.byName().getOrDefault(name, 0.0);
              return takesUnnamed && isContinuous(name) ? error.size() : 0;
            })
        .toArray();
  }

  /** The message that the broadcaster gets of a shared plant, or null if it drops out. */
  public @Nullable Map<String, ?> ofPlant(
      StepContext step, double[] state, double[] constants, Noise random) {
    if (step.t > 0 && central.drops(random)) return null;
    double[] values = readings == null ? state.clone() : new double[central.names.size()];
    if (readings != null) readings.draw(step.tick, state, constants, values, random);
    central.disturb(values, random);
    if (!IntStream.range(0, values.length).allMatch(i -> Double.isFinite(values[i]))) return null;
    return sensors == null
        ? Reading.of(context.plant.states, values, 0).values()
        : sensors.message(values);
  }

  /** The message that the broadcaster gets of the steered output, or null if it gets none. */
  public @Nullable Map<String, ?> ofOutput(double mean, Noise random) {
    if (central.names.isEmpty() || central.drops(random) || !Double.isFinite(mean)) return null;
    double[] values = {mean};
    central.disturb(values, random);
    return Map.of(OUTPUT, values[0]);
  }

  /** Turns an agent's state into its own reading of it. Returns false if that drops out. */
  public boolean ofSelf(double[] state, Noise random) {
    own.disturb(state, random);
    return !own.drops(random);
  }
}
