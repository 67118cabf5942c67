package dev.formiga.control.solve.moments;

import dev.formiga.control.internal.numerics.Vectors;
import dev.formiga.control.model.density.MultivariateNormal;
import dev.formiga.control.model.objective.TermOutput;
import dev.formiga.control.model.population.OutputCovariances;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Tilt;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.ejml.simple.SimpleMatrix;

/**
 * What feedback believes of the classes with continuous states: a normal for each, which the
 * controller's own law moves. It serves one run, on one thread at a time.
 */
public final class NormalBelief {
  /** One reading moves the belief by at most so many stds of one agent's output. */
  private static final double MOST_STDS = 2;

  /** The variance of a fixed safe action, which a normal needs to be above 0. */
  private static final double NO_SPREAD = 1e-18;

  private final Model model;
  private State now;
  private int move;
  private int lawStep;
  private List<ClassMotion> untilted = List.of();

  /** What the runs of one controller share. */
  public static final class Model {
    private final Controller controller;
    private final ThreadLocal<Compiled> compiled;

    private record Compiled(Fleet fleet, FleetOutput output) {}

    /** Takes the output that feedback steers. */
    public Model(Scenario scenario, Controller controller, TermOutput steered) {
      this.controller = controller;
      compiled =
          ThreadLocal.withInitial(
              () -> {
                Fleet fleet = new Fleet(scenario);
                return new Compiled(fleet, FleetOutput.of(steered, fleet));
              });
    }
  }

  /** A belief at one step. It never changes, so runs may share it. */
  public static final class State {
    private final List<MultivariateNormal> states;

    /** By class: the covariance of an agent's state with the output that a meter last saw. */
    private final List<SimpleMatrix> covariances;

    private final double mean;
    private final double variance;

    private State(
        List<MultivariateNormal> states,
        List<SimpleMatrix> covariances,
        double mean,
        double variance) {
      this.states = states;
      this.covariances = covariances;
      this.mean = mean;
      this.variance = variance;
    }
  }

  /** The belief at step 0. A meter shows nothing of a law until it has made one move. */
  public NormalBelief(Model model) {
    this.model = model;
    List<MultivariateNormal> first = fleet().initial();
    now =
        new State(first, first.stream().map(each -> each.mean().scale(0)).toList(), Double.NaN, 0);
  }

  private Fleet fleet() {
    return model.compiled.get().fleet;
  }

  private Controller controller(int c) {
    return model.controller.classes().get(fleet().positions.get(c));
  }

  private FleetOutput output() {
    return model.compiled.get().output;
  }

  /** The present belief. */
  public State state() {
    return now;
  }

  /** Goes back to an earlier belief. */
  public void restore(State earlier) {
    now = earlier;
  }

  /** The mean output of the last move, or NaN before the first. */
  public double mean() {
    return now.mean;
  }

  /** The mean over agents of that output's variance within their class. */
  public double variance() {
    return now.variance;
  }

  /** Moves towards the nearest normals that give this mean output. */
  public void reweight(double reading) {
    if (!(now.variance > 0)) return;
    double most = MOST_STDS * Math.sqrt(now.variance);
    double change = Vectors.clamp(reading - now.mean, -most, most);
    List<MultivariateNormal> states = new ArrayList<>();
    for (int c = 0; c < now.states.size(); c++) {
      MultivariateNormal own = now.states.get(c);
      SimpleMatrix mean = own.mean().plus(change / now.variance, now.covariances.get(c));
      states.add(new MultivariateNormal(mean, own.covariance()));
    }
    now = new State(states, now.covariances, now.mean + change, now.variance);
  }

  /** Chooses the law for the next move: the designed one, or else the safe action. */
  public void selectLaw(boolean hasFrames, int step) {
    lawStep = step;
    move = model.controller.schedule().move(step);
    List<Draw> draws = new ArrayList<>();
    for (int c = 0; c < now.states.size(); c++) {
      Controller own = controller(c);
      AgentModel agent = fleet().agents.get(c);
      SimpleMatrix state = now.states.get(c).mean();
      Draw draw = Draw.of((GaussianLaw) own.law(), step, agent.variables, state);
      if (!hasFrames && own.safeAction() instanceof SafeAction.Nominal)
        draw = agent.idealDraw(move, state);
      if (!hasFrames && own.safeAction() instanceof SafeAction.Fixed fixed) {
        SimpleMatrix noSpread = SimpleMatrix.identity(fixed.point().length).scale(NO_SPREAD);
        draw = new Draw(new SimpleMatrix(fixed.point()), draw.gain().scale(0), noSpread);
      }
      draws.add(draw);
    }
    untilted = fleet().move(move, now.states, draws);
  }

  /** What a tilt of 1 adds to the mean of a class's draws. */
  private SimpleMatrix shift(int c) {
    Tilt tilt = Objects.requireNonNull(controller(c).tilt());
    SimpleMatrix shift = untilted.get(c).draw().mean().createLike();
    for (int i = 0; i < shift.getNumRows(); i++) shift.set(i, tilt.gain(lawStep, 0, i));
    return shift;
  }

  private List<SimpleMatrix> shifts() {
    return IntStream.range(0, untilted.size()).mapToObj(this::shift).toList();
  }

  /** The most of their own stds by which a tilt of 1 shifts any class's draws. */
  public double stdsPerTilt() {
    return MeanResponse.stdsPerTilt(untilted, shifts());
  }

  /** How the next move responds to small changes. */
  public MeanResponse response() {
    List<OutputSlopes> slopes =
        IntStream.range(0, untilted.size())
            .mapToObj(c -> new OutputSlopes(output(), c, move, untilted.get(c)))
            .toList();
    return new MeanResponse(fleet(), untilted, slopes, shifts());
  }

  private List<ClassMotion> tilted(double zeta) {
    if (zeta == 0) return untilted;
    List<ClassMotion> motions = new ArrayList<>();
    for (int c = 0; c < untilted.size(); c++) {
      ClassMotion plain = untilted.get(c);
      Draw draw = plain.draw().withMean(plain.draw().mean().plus(zeta, shift(c)));
      motions.add(
          ClassMotion.of(fleet().agents.get(c), move, plain.states(), draw, plain.spreading()));
    }
    return motions;
  }

  /** The mean output of the next move under a tilt. */
  public double next(double zeta) {
    return fleet().mean(output(), move, tilted(zeta));
  }

  /** How the next move's output would vary with the last one's. */
  public OutputCovariances covariances() {
    double next = 0;
    double across = 0;
    for (int c = 0; c < untilted.size(); c++) {
      OutputSlopes slopes = new OutputSlopes(output(), c, move, untilted.get(c));
      next += fleet().shares[c] * slopes.variance;
      across += fleet().shares[c] * slopes.byState.dot(now.covariances.get(c));
    }
    return new OutputCovariances(now.variance, across, next);
  }

  /** Takes the move under a tilt. A belief that would overflow stays as it is. */
  public void advance(double zeta) {
    List<ClassMotion> motions = tilted(zeta);
    List<SimpleMatrix> covariances = new ArrayList<>();
    double mean = 0;
    double variance = 0;
    for (int c = 0; c < motions.size(); c++) {
      OutputSlopes slopes = new OutputSlopes(output(), c, move, motions.get(c));
      covariances.add(slopes.withNextState);
      mean += fleet().shares[c] * slopes.mean;
      variance += fleet().shares[c] * slopes.variance;
    }
    if (Double.isFinite(mean + variance) && motions.stream().allMatch(ClassMotion::isFinite))
      now = new State(ClassMotion.ends(motions), covariances, mean, variance);
  }
}
