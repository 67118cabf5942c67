package dev.formiga.cli.simulate;

import dev.formiga.control.Design;
import dev.formiga.simulator.LiveTrial;
import dev.formiga.simulator.Plan;
import dev.formiga.simulator.Trial;

/** What differs between the demonstrations: what they say, and how they draw a live run. */
interface Demo extends LiveTrial.Observer {
  /** Says what the fleet is for. */
  void introduce();

  /** Says what has been designed, and returns the trial to run live. */
  Trial trial(Design design, Plan plan);

  /** Prints the key to what each step will draw. */
  void begin();

  /** The kind of starter, as {@code init} names it, that is most like this scenario. */
  String starter();
}
