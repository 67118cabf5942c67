package dev.formiga.fleet.status;

import java.io.IOException;

/** A way to learn who is in a fleet now. */
public interface StatusPoll {
  /** Polls the fleet, and waits for the answers. */
  FleetStatus poll() throws IOException;
}
