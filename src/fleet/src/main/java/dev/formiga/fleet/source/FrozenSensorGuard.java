package dev.formiga.fleet.source;

import dev.formiga.control.dynamics.Dynamics;
import dev.formiga.control.filter.Input;
import dev.formiga.fleet.payload.Belief;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.wire.Frame;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a shared plant's fleet safe while a reading repeats although the model says that it must
 * have moved. It runs the model only while some reading repeats.
 */
final class FrozenSensorGuard implements PayloadSource {

  private final PayloadSource inner;
  private final Dynamics sharedDynamics;
  private final boolean[] discrete;
  private final Controller controller;
  private final List<Measurement> measurements;
  private final RepeatedReading[] readings;
  private final RepeatedReading.Arrival[] arrival;

  /** For each measurement, the test of its present value, or null if that has not repeated. */
  private final @Nullable SensorCheck[] checks;

  private @Nullable ClosedLoopModel model;
  private @Nullable RepeatedReading frozen;
  private long step = -1;

  /** Whether the next step follows on from the last of another guard, whatever its number. */
  private boolean continues;

  FrozenSensorGuard(
      PayloadSource inner,
      Controller controller,
      Dynamics dynamics,
      boolean[] discrete,
      List<Measurement> measurements) {
    this.inner = inner;
    this.sharedDynamics = dynamics;
    this.discrete = discrete;
    this.controller = controller;
    this.measurements = measurements;
    readings =
        measurements.stream()
            .map(measurement -> new RepeatedReading(measurement.name(), measurement.circle()))
            .toArray(RepeatedReading[]::new);
    arrival = new RepeatedReading.Arrival[readings.length];
    checks = new SensorCheck[readings.length];
  }

  @Override
  public boolean read(Reading reading) {
    for (RepeatedReading each : readings) each.read(reading);
    return inner.read(reading);
  }

  /** A reading that has begun to repeat stays under its test, however often the plan changes. */
  @Override
  public void continueFrom(PayloadSource previous) {
    if (!(previous instanceof FrozenSensorGuard other)) return;
    inner.continueFrom(other.inner);
    if (!names().equals(other.names())) return;
    System.arraycopy(other.readings, 0, readings, 0, readings.length);
    System.arraycopy(other.checks, 0, checks, 0, checks.length);
    continues = true;
  }

  private List<String> names() {
    return measurements.stream().map(Measurement::name).toList();
  }

  @Override
  public void interrupt() {
    inner.interrupt();
  }

  @Override
  public boolean putPayload(long to, long staleBefore, Frame frame) {
    boolean followsOn = continues || (to > step && to - step <= Tracker.MAX_SKIPPED_STEPS + 1);
    continues = false;
    step = to;
    frozen = null;
    boolean anyRepeats = false;
    for (int i = 0; i < readings.length; i++) {
      checkReading(i, followsOn);
      if (readings[i].isFrozen()) frozen = readings[i];
      anyRepeats |= checks[i] != null || arrival[i] == RepeatedReading.Arrival.SAME_VALUE;
    }
    boolean acts = frozen == null && inner.putPayload(to, staleBefore, frame);
    int t = controller.schedule().lawStep(to);
    if (anyRepeats && t >= 0) forecast(t, acts ? inner.belief() : null);
    return acts;
  }

  private void checkReading(int i, boolean followsOn) {
    arrival[i] = readings[i].nextStep();
    SensorCheck check = checks[i];
    if (check == null) return;
    if (readings[i].isFrozen()) {
      if (check.allowsAnotherTry() && readings[i].tryAgain()) checks[i] = null;
    } else if (arrival[i] == RepeatedReading.Arrival.NEW_VALUE || !followsOn) {
      checks[i] = null;
    } else if (arrival[i] == RepeatedReading.Arrival.SAME_VALUE) {
      check.onRepeat();
    }
  }

  /** Moves each check over the step that begins. With no belief, agents take the safe action. */
  private void forecast(int t, @Nullable Belief belief) {
    if (belief != null) {
      if (model == null) model = new ClosedLoopModel(sharedDynamics.copy(), controller);
      for (int i = 0; i < checks.length; i++) prepare(i, t, belief);
    }
    if (model != null) model.move(t, belief, checks);
  }

  private void prepare(int i, int t, Belief belief) {
    SensorCheck check = checks[i];
    if (check == null) {
      if (arrival[i] == RepeatedReading.Arrival.SAME_VALUE)
        checks[i] =
            new SensorCheck(
                controller.states(),
                measurements.get(i),
                readings[i],
                belief,
                controller.schedule().move(t));
      return;
    }
    int own = measurements.get(i).variable();
    for (int other = 0; own >= 0 && other < arrival.length; other++) {
      int variable = measurements.get(other).variable();
      if (arrival[other] == RepeatedReading.Arrival.NEW_VALUE && variable >= 0 && variable != own)
        check.correct(variable, belief);
    }
    // A discrete variable has no check of its own, and the belief is the best guide to it.
    for (int v = 0; v < controller.states().dimension(); v++) {
      if (discrete[v]) check.correct(v, belief);
    }
  }

  @Override
  public @Nullable String problem() {
    return frozen != null ? frozen.problem() : inner.problem();
  }

  @Override
  public @Nullable Belief belief() {
    return frozen != null ? null : inner.belief();
  }

  /** The plant's dynamics, and what the agents do at each step. */
  private static final class ClosedLoopModel {
    private final Controller controller;
    private final Dynamics dynamics;
    private final ExpectedMeanAction meanAction;
    private final double[] state;
    private @Nullable Input last;

    ClosedLoopModel(Dynamics dynamics, Controller controller) {
      this.controller = controller;
      this.dynamics = dynamics;
      meanAction = new ExpectedMeanAction(controller);
      state = new double[controller.states().dimension()];
    }

    void move(int t, @Nullable Belief belief, @Nullable SensorCheck[] checks) {
      for (int v = 0; belief != null && v < state.length; v++)
        state[v] = belief.estimates().get(v).mean();
      // A frame may give the end of a range for a disturbance that is believed to be past it.
      if (!controller.states().contains(state) && controller.states().nearest(state) >= 0)
        controller.states().point(controller.states().nearest(state), state, 0);
      Optional<Input> asked = belief == null ? Optional.empty() : meanAction.underLaw(t, state);
      Optional<Input> safe = meanAction.underSafeAction(t, state);
      last = asked.or(() -> safe).orElse(last);
      Input action = last;
      if (action == null) return;
      double safeProbability = asked.isEmpty() ? 1 : meanAction.probabilityOfAllSafe(t, state);
      for (SensorCheck check : checks) {
        if (check != null)
          check.move(
              dynamics,
              controller.schedule().move(t),
              action,
              safe.orElse(action),
              safeProbability);
      }
    }
  }
}
