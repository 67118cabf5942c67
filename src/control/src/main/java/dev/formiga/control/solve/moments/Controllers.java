package dev.formiga.control.solve.moments;

import dev.formiga.runtime.Controller;
import dev.formiga.runtime.law.Law;

/** Gives a law the schedule and the safe action of one of a fleet's classes. */
public interface Controllers {
  /** The controller of a class, given by its position. */
  Controller of(int agentClass, Law law);
}
