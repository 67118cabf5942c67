package dev.formiga.control.check;

import dev.formiga.control.internal.input.Memory;
import dev.formiga.control.internal.numerics.Gmres;
import dev.formiga.control.model.Distribution;
import dev.formiga.control.model.Family;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.Plant;
import dev.formiga.control.scenario.AgentClass;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.solve.meanaction.MeanActions;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.law.FixedPointCdf;

/**
 * The memory that a design will need, from the scenario's sizes and without building anything. What
 * only makes a design faster, such as a factored closed loop, is left out: it is built only if
 * there is room for it at the time.
 */
public final class MemoryEstimate {
  /** The entropies, the pairs' costs, ln C and the part of the tilted ideal that is fixed. */
  private static final double MODEL_BYTES_PER_PAIR = 32;

  /** The user's cost of each pair, and its sum with the pair's other costs. */
  private static final double COST_BYTES_PER_PAIR = 16;

  /** The first state's distribution, the states' costs, and a copy of either. */
  private static final double MODEL_BYTES_PER_STATE = 32;

  /** The law that is being computed, and the probability that flows through each pair. */
  private static final double WORKING_BYTES_PER_PAIR = 16;

  private static final double WORKING_BYTES_PER_STATE = 64;
  private static final double BYTES_PER_STEP = 100;

  private MemoryEstimate() {}

  /** About how many bytes synthesis needs if the law changes at every step. */
  public static double bytes(Scenario scenario) {
    return scenario.classes().stream()
        .map(AgentClass::scenario)
        .mapToDouble(each -> model(each) + solving(each))
        .sum();
  }

  /** Refuses a design that will not fit beside what this JVM already holds. */
  public static void require(Scenario scenario) {
    Memory.requireMore(place(scenario), bytes(scenario), "synthesis");
  }

  /** Refuses a design whose solver will not fit beside the model, which is already built. */
  public static void requireBesideModel(Scenario scenario) {
    Memory.requireMore(place(scenario), solving(scenario), "synthesis");
  }

  private static String place(Scenario scenario) {
    return scenario.location().near("horizon").place();
  }

  /** The tables that describe the plant and the ideals. */
  private static double model(Scenario scenario) {
    if (!(scenario.plant() instanceof FinitePlant plant)) return 0;
    double states = plant.states().size();
    double actions = plant.actions().size();
    boolean nominal = scenario.safeAction().isEmpty();
    boolean forbids = !scenario.costs().forbidden().isEmpty();
    double nominalSteps =
        forbids || idealAction(scenario).uses("t") ? scenario.schedule().steps() : 1;
    double nominalRows = forbids ? states : idealActionRows(scenario, plant);
    return (MODEL_BYTES_PER_PAIR * actions + MODEL_BYTES_PER_STATE) * states
        + (!scenario.costs().isEmpty() ? COST_BYTES_PER_PAIR * actions * states : 0)
        + kernel(scenario, plant)
        + (nominal ? nominalSteps * nominalRows * bytesPerRow(plant) : 0);
  }

  private static double kernel(Scenario scenario, FinitePlant plant) {
    int meanActions = MeanActions.count(scenario);
    // A shared plant has an entropy and a cost for each mean action, and a weight too if the
    // horizon is infinite.
    double sharedBytes =
        (scenario.schedule().isEndless() ? 24.0 : 16.0) * meanActions * plant.states().size();
    boolean exact =
        scenario.family() instanceof Family.Featured
            || scenario.isUnderObjective()
            || scenario.schedule().isEndless()
            || ((Ideals.Finite) scenario.ideals()).initial() == null
            || !scenario.costs().forbiddenStates().isEmpty()
            || !Forbid.inForce(scenario).isEmpty();
    return plant.kernelBytes(meanActions, scenario.schedule().steps(), exact)
        + (scenario.isAveraged() ? sharedBytes : 0);
  }

  private static Distribution idealAction(Scenario scenario) {
    return ((Ideals.Finite) scenario.ideals()).action();
  }

  private static boolean idealActionNamesState(Scenario scenario) {
    return scenario.plant().states().variables().stream().anyMatch(idealAction(scenario)::uses);
  }

  private static double idealActionRows(Scenario scenario, FinitePlant plant) {
    return idealActionNamesState(scenario) || plant.blockedMoves().exist()
        ? plant.states().size()
        : 1;
  }

  private static double bytesPerRow(Plant plant) {
    return 4.0 * FixedPointCdf.width(plant.actions().size());
  }

  /** What solving adds to the model: the law, and the vectors that lead to it. */
  private static double solving(Scenario scenario) {
    double steps = scenario.schedule().steps();
    if (!(scenario.plant() instanceof FinitePlant plant)) {
      double m = scenario.plant().actions().dimension();
      double width = scenario.plant().states().dimension() + 1 + m;
      // A design about a path holds the tangents, values, gains and paths of up to nine searches.
      double searches = scenario.followsPath() ? 9 * (16 * width * (width + 4) + 300) : 0;
      return searches * steps
          + 8 * width * (20 * width + steps * m)
          + (BYTES_PER_STEP + 24 * m) * steps;
    }
    double states = plant.states().size();
    double actions = plant.actions().size();
    double working =
        (WORKING_BYTES_PER_PAIR * actions + WORKING_BYTES_PER_STATE) * states
            + BYTES_PER_STEP * steps;
    // A table that changes with time is built for a step while that of the last step is still held.
    boolean idealChanges = idealAction(scenario).uses("t");
    if (plant.changesWithTime()) working += kernel(scenario, plant) + 24 * states * actions;
    else if (idealChanges) working += 16 * states * actions;
    // An objective keeps each step's law, its change and its stored form, and about 16 vectors.
    double plan = steps * (states * (20 * actions + 128) + 64 * actions + 400);
    if (scenario.family() instanceof Family.Featured family) {
      // The base measure keeps a row of weights, and a key to it, for each state that differs.
      double row = 8 + (idealActionNamesState(scenario) ? 8 * actions + 130 : 0);
      double maps = idealChanges ? steps : 1;
      // A shared plant has two tables of costs and one of weights, for each mean action.
      double shared = scenario.isAveraged() ? 24 * states * MeanActions.count(scenario) : 0;
      return working
          + shared
          + (scenario.isUnderObjective() ? plan : 0)
          + features(scenario, family)
          + maps * idealActionRows(scenario, plant) * row;
    }
    return working + (scenario.isUnderObjective() ? plan : steps * states * bytesPerRow(plant));
  }

  private static double features(Scenario scenario, Family.Featured family) {
    Plant plant = scenario.plant();
    boolean gaussian = family instanceof Family.Gaussian;
    Schedule schedule = scenario.schedule();
    double steps = schedule.steps();
    double vectors =
        12.0 * plant.actions().size()
            + (schedule.isEndless() ? 0 : steps)
            + (schedule.isEndless() || schedule.holds()
                ? Gmres.directions(plant.states().size())
                : 0);
    double table = family.features().size() * (gaussian ? 1.0 : plant.actions().size());
    double parameters =
        (family.features().size() + 2.0) * (gaussian ? plant.actions().dimension() : 1);
    // Under an objective, each step keeps its metric with its factors, and about 70 past vectors.
    double search = scenario.isUnderObjective() ? parameters * (3 * parameters + 70) * steps : 0;
    return 8
        * (plant.states().size() * (vectors + table)
            + search
            + (parameters + 8) * 8 * steps
            + 40 * parameters * parameters);
  }
}
