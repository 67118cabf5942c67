package dev.formiga.fleet.status;

import java.io.IOException;

/** A way to learn who is in a fleet now. */
public interface Roll {
  /** Calls the roll, and waits for the answers. */
  Tally call() throws IOException;
}
