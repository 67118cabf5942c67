package dev.formiga.control.scenario;

import dev.formiga.control.expr.Formula;
import dev.formiga.control.expr.Scope;
import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.internal.input.Limits;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.Reference;
import dev.formiga.control.model.objective.Congestion;
import dev.formiga.control.model.objective.Density;
import dev.formiga.control.model.objective.GroupKey;
import dev.formiga.control.model.objective.GroupLimit;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.model.objective.OutputLimit;
import dev.formiga.control.model.objective.Term;
import dev.formiga.control.model.objective.TermHeader;
import dev.formiga.control.model.objective.TermOutput;
import dev.formiga.control.model.objective.Tracking;
import dev.formiga.control.model.objective.Traffic;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * States the terms of an objective, whose meanings and defaults docs/population.md gives. Each
 * method adds a term, and returns the settings that this type of term has. An output is the name of
 * one of the scenario's outputs, or an expression.
 */
public final class ObjectiveBuilder {
  private final Location location;
  private final Plant plant;
  private final Scope scope;
  private final List<TermSettings<?>> terms = new ArrayList<>();

  /**
   * Targets are over the states of the plant, and references and limits have the names of the
   * scope.
   */
  ObjectiveBuilder(Location location, Plant plant, Scope scope) {
    this.scope = scope;
    this.location = location;
    this.plant = plant;
  }

  /** The settings that every term has. Each method returns these settings, as their own type S. */
  public abstract class TermSettings<S> {
    private Optional<String> name = Optional.empty();
    private OptionalInt from = OptionalInt.empty();

    private TermSettings() {
      terms.add(this);
    }

    /** Gives the term a name, which its figures then carry. */
    public S name(String prefix) {
      name = Optional.of(prefix);
      return self();
    }

    /** Sets the first step that counts. */
    public S from(int step) {
      from = OptionalInt.of(Checks.whole(location.near("from"), step, 0, Limits.HORIZON));
      return self();
    }

    abstract S self();

    abstract Term build(TermHeader header);
  }

  /** The settings of a term that has no more than every term has. */
  public final class PlainSettings extends TermSettings<PlainSettings> {
    private final Function<TermHeader, Term> term;

    private PlainSettings(Function<TermHeader, Term> term) {
      this.term = term;
    }

    @Override
    PlainSettings self() {
      return this;
    }

    @Override
    Term build(TermHeader header) {
      return term.apply(header);
    }
  }

  /** The settings of a {@code track} term. */
  public final class TrackSettings extends TermSettings<TrackSettings> {
    private final Reference reference;
    private final double weight;
    private TermOutput output;
    private double scale = 1;

    private TrackSettings(String output, Reference reference, double weight) {
      this.output = TermOutput.of(formula(output, "output"));
      this.reference = reference;
      this.weight = weightOf(weight);
    }

    /** Takes the output's sum over all agents, and not its mean. */
    public TrackSettings total() {
      output = output.asTotal(true);
      return this;
    }

    /** Multiplies the reference's departure from the baseline. */
    public TrackSettings scale(double factor) {
      scale = Checks.positive(location.near("scale"), factor);
      return this;
    }

    @Override
    TrackSettings self() {
      return this;
    }

    @Override
    Term build(TermHeader header) {
      return new Tracking(header, output, reference, weight, scale);
    }
  }

  /** The settings of a {@code limit} on an output. */
  public final class LimitSettings extends TermSettings<LimitSettings> {
    private TermOutput output;
    private Optional<Reference> min = Optional.empty();
    private Optional<Reference> max = Optional.empty();
    private OptionalDouble risk = OptionalDouble.of(OutputLimit.DEFAULT_RISK);

    private LimitSettings(String output) {
      this.output = TermOutput.of(formula(output, "output"));
    }

    /** Sets the least value, as an expression in t and {@code baseline}. */
    public LimitSettings min(String expression) {
      min = Optional.of(level(expression, "min"));
      return this;
    }

    /** Sets the greatest value, as an expression in t and {@code baseline}. */
    public LimitSettings max(String expression) {
      max = Optional.of(level(expression, "max"));
      return this;
    }

    /** Takes the output's sum over all agents, and not its mean. */
    public LimitSettings total() {
      output = output.asTotal(true);
      return this;
    }

    /** Sets the chance that a run may pass the limit. */
    public LimitSettings risk(double chance) {
      risk = OptionalDouble.of(chance);
      return this;
    }

    /** Limits only the output's expectation. */
    public LimitSettings expected() {
      risk = OptionalDouble.empty();
      return this;
    }

    @Override
    LimitSettings self() {
      return this;
    }

    @Override
    Term build(TermHeader header) {
      return new OutputLimit(header, output, min, max, risk);
    }
  }

  /** The settings of a {@code density} term. */
  public final class DensitySettings extends TermSettings<DensitySettings> {
    private final GroupKey over;
    private Optional<Distribution> target = Optional.empty();
    private double weight = 1;

    private DensitySettings(GroupKey over) {
      this.over = over;
    }

    /** Sets the wanted spread over the states, in place of the ideal state. It may name t. */
    public DensitySettings target(Consumer<Distribution.Builder> factors) {
      Location at = location.near("target");
      target =
          Optional.of(Distribution.of(at, plant.states(), List.of("t"), plant.scope(), factors));
      return this;
    }

    /** Sets what one nat of divergence from the target costs. */
    public DensitySettings weight(double cost) {
      weight = weightOf(cost);
      return this;
    }

    @Override
    DensitySettings self() {
      return this;
    }

    @Override
    Term build(TermHeader header) {
      return new Density(header, over, target, weight);
    }
  }

  /** Makes an output follow an expression in t and {@code baseline}. */
  public TrackSettings track(String output, String reference, double weight) {
    return new TrackSettings(output, level(reference, "reference"), weight);
  }

  /** Makes an output follow a value for each step at which it exists. */
  public TrackSettings track(String output, double[] reference, double weight) {
    return new TrackSettings(output, Reference.of(reference, location.near("reference")), weight);
  }

  /** Keeps an output within a min, a max or both. */
  public LimitSettings limit(String output) {
    return new LimitSettings(output);
  }

  /** Spreads the fleet over some variables or zones or, with none, over all the states. */
  public DensitySettings density(String... over) {
    return new DensitySettings(new GroupKey(location.near("over"), List.of(over)));
  }

  /** Charges for agents that share the values of some variables or zones. */
  public PlainSettings congestion(double weight, String... per) {
    double checked = weightOf(weight);
    return new PlainSettings(header -> new Congestion(header, groups(per), checked));
  }

  /** Limits the expected number of agents that share the values of some variables or zones. */
  public PlainSettings limitPer(String max, String... per) {
    Formula most = formula(max, "max");
    return new PlainSettings(header -> new GroupLimit(header, groups(per), most));
  }

  /** Designs lanes for robots that block each other. It must be the only term. */
  public PlainSettings traffic() {
    return new PlainSettings(Traffic::new);
  }

  private GroupKey groups(String[] per) {
    return new GroupKey(location.near("per"), List.of(per));
  }

  private Formula formula(String text, String key) {
    return Formula.parse(text, location.near(key));
  }

  private Reference level(String text, String key) {
    return Reference.of(formula(text, key), scope);
  }

  private double weightOf(double weight) {
    return Checks.positive(location.near("weight"), weight);
  }

  Objective build() {
    List<Term> built = new ArrayList<>();
    for (TermSettings<?> term : terms)
      built.add(term.build(new TermHeader(location, term.name, term.from)));
    return new Objective(location, built);
  }
}
