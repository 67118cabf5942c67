package dev.formiga.control.model.objective;

import dev.formiga.control.io.InputException;
import dev.formiga.control.io.Location;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Reference;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A scenario's {@code objective}: goals for the population, and not for each agent.
 *
 * @param terms at least one
 */
public record Objective(Location location, List<Term> terms) {
  /** Checks that there are terms, and that their names differ. */
  public Objective {
    terms = List.copyOf(terms);
    if (terms.isEmpty()) throw location.error("objective has no terms", "Add one, or remove it");
    Set<String> names = new HashSet<>();
    for (Term term : terms) {
      Optional<String> name = term.header().name();
      if (name.isEmpty() || names.add(name.get())) continue;
      throw term.header()
          .location()
          .near("name")
          .error("two terms are named \"" + name.get() + "\"", "Rename one");
    }
  }

  /** Whether the law is designed by rehearsing robots that block each other. */
  public boolean isRehearsed() {
    return terms.stream().anyMatch(Term::isRehearsed);
  }

  /** The part that also changes what a single agent is charged, which is any rehearsed term. */
  public Optional<Objective> forOneAgent() {
    List<Term> kept = terms.stream().filter(Term::isRehearsed).toList();
    return kept.isEmpty() ? Optional.empty() : Optional.of(new Objective(location, kept));
  }

  /** Each term, for a fleet. */
  public List<BoundTerm> bind(Population population, Baseline baseline) {
    return terms.stream().map(term -> term.bind(population, baseline)).toList();
  }

  /** A term's name or, if it has none, its type and its position from 1, as in {@code limit2}. */
  public String label(int term) {
    return terms.get(term).header().name().orElse(terms.get(term).type() + (term + 1));
  }

  /**
   * The name under which a figure of a term is shown. The first term of each type gives the plain
   * name, and a later one puts its {@link #label} in front.
   */
  public String nameOf(String figure, int term) {
    String type = terms.get(term).type();
    boolean isFirst = terms.subList(0, term).stream().noneMatch(other -> other.type().equals(type));
    return isFirst ? figure : label(term) + "_" + figure;
  }

  /**
   * The names of the figures that a requirement may mean: those of every type of term, and those
   * that the terms of an objective bring under their labels.
   */
  public static Set<String> figureNames(Optional<Objective> objective) {
    Set<String> names = new LinkedHashSet<>();
    ObjectiveFigure.all().forEach(figure -> names.add(figure.name()));
    List<Term> terms = objective.map(Objective::terms).orElse(List.of());
    for (int k = 0; k < terms.size(); k++) {
      for (ObjectiveFigure figure : terms.get(k).figures())
        names.add(objective.orElseThrow().nameOf(figure.name(), k));
    }
    return names;
  }

  /**
   * The position of the term whose output feedback steers: the first that has a reference, or else
   * the first that has a risk.
   */
  public OptionalInt steered() {
    return IntStream.concat(
            IntStream.range(0, terms.size()).filter(k -> terms.get(k).reference().isPresent()),
            IntStream.range(0, terms.size()).filter(k -> terms.get(k).risk().isPresent()))
        .findFirst();
  }

  /**
   * The first step at which {@code ideal.state} is the population's target, if it is that and not
   * each agent's own ideal.
   */
  public Optional<Integer> firstTargetStep() {
    return terms.stream()
        .filter(Term::targetsIdealState)
        .map(term -> Math.max(1, term.header().from().orElse(1)))
        .min(Integer::compare);
  }

  /** The first spread over the states that a term asks for, apart from {@code ideal.state}. */
  public Optional<Distribution> target() {
    return terms.stream().flatMap(term -> term.target().stream()).findFirst();
  }

  /** Whether some term is about an output, which a meter can read. */
  public boolean hasOutputs() {
    return terms.stream().anyMatch(term -> term.output().isPresent());
  }

  /** Refuses a reference or a limit that does not give a finite value at each move that counts. */
  public static void requireLevel(
      Reference level, int firstStep, int firstMove, Population population) {
    if (population.schedule().isEndless() && level.changesWithTime())
      throw namesTime(level.location());
    level.require(firstStep, firstMove, population.moves());
  }

  /** The refusal of something that depends on t when the horizon is infinite, to throw. */
  public static InputException namesTime(Location at) {
    return at.error(
        at.path() + " depends on t, and the horizon is infinite",
        "Give a number of steps, with then: repeat or then: hold");
  }
}
