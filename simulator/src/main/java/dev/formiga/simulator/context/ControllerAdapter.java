package dev.formiga.simulator.context;

import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.parametric.Families;
import dev.formiga.fleet.payload.ControllerMatch;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.codec.Encoder;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.FiniteSampler;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.space.Space;
import dev.formiga.runtime.wire.Frame;
import java.io.IOException;

/** Fits a controller, which may come from another scenario, to the world that it is tried in. */
final class ControllerAdapter {
  /** At this period and above, a fleet's timeouts are whole numbers of steps. */
  private static final double USUAL_PERIOD = 0.1;

  private ControllerAdapter() {}

  /** The controller with the scenario's coupling, and with what a broadcaster and agents need. */
  static Controller of(Controller given, Scenario scenario) {
    ControllerMatch.require(given, scenario);
    Schedule schedule = given.schedule();
    double asked = schedule.period() > 0 ? schedule.period() : scenario.schedule().period();
    double period =
        asked == 0
            ? USUAL_PERIOD
            : Math.max(Frame.MIN_PERIOD / 1e9, Math.min(Frame.MAX_PERIOD / 1e9, asked));
    boolean unset = !given.hasSafeAction();
    if (period == schedule.period()
        && !unset
        && given.swarm().shared() == scenario.swarm().shared()) return given;
    return new Controller(
            given.law(),
            new Schedule(schedule.horizon(), schedule.repeats(), period),
            scenario.swarm(),
            unset ? new SafeAction.None() : given.safeAction(),
            given.tilt())
        .withOrigin(given.swarm().shared() == scenario.swarm().shared() ? given.origin() : null);
  }

  /** A Gaussian law on a finite plant as its design model sees it; any other as it is. */
  static Controller onGrid(Controller given) {
    if (!(given.law() instanceof GaussianLaw law) || law.actions().size() == 0) return given;
    return new Controller(
        new Gridded(law), given.schedule(), given.swarm(), given.safeAction(), given.tilt());
  }

  private record Gridded(GaussianLaw law) implements FiniteLaw {
    @Override
    public FiniteSampler sampler() {
      return Families.onGrid(law);
    }

    @Override
    public Space states() {
      return law.states();
    }

    @Override
    public Space actions() {
      return law.actions();
    }

    @Override
    public int steps() {
      return law.steps();
    }

    @Override
    public void write(Encoder out) throws IOException {
      law.write(out);
    }
  }
}
