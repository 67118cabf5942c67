package dev.formiga.control.model.objective;

import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Ideals;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.output.NamedOutput;
import dev.formiga.runtime.Schedule;
import java.util.List;

/**
 * The fleet that an objective is about.
 *
 * @param classes each kind of agent, of which there is at least one
 */
public record Population(List<Member> classes, Schedule schedule) {
  /** One class of agents. */
  public record Member(Plant plant, List<NamedOutput> outputs, Ideals ideals, long agents) {}

  /** The number of agents in all classes. */
  public double agents() {
    return classes.stream().mapToDouble(Member::agents).sum();
  }

  /** The number of moves in the horizon, which is 1 if it has no end. */
  public int moves() {
    return schedule.steps();
  }

  /** Whether its agents have continuous states, so that no table can list them. */
  public boolean isContinuous() {
    return classes.stream().anyMatch(each -> !(each.plant() instanceof FinitePlant));
  }
}
