package dev.formiga.fleet.release;

import dev.formiga.runtime.Controller;
import java.io.IOException;
import java.util.Optional;

/** What a planner needs of a fleet's releases. */
public interface PlanReleases {
  /**
   * Why a fleet does not run a release yet.
   *
   * @param lasting whether waiting will not help
   */
  record Obstacle(String cause, boolean lasting) {}

  /** The released controller that frames name by this prefix, if it is still to be had. */
  Optional<Controller> fetch(long prefix) throws IOException;

  /** Releases a controller, and keeps the one that frames name within reach of late agents. */
  void release(Controller next, long inUse) throws IOException;

  /** Asks the fleet why it does not run the last release. */
  Obstacle obstacle() throws IOException;
}
