package dev.formiga.fleet.node;

import dev.formiga.agent.threads.PeriodicTask;
import dev.formiga.agent.transport.Transport;
import dev.formiga.fleet.broadcast.Broadcaster;
import dev.formiga.fleet.status.RollCall;
import java.io.IOException;
import java.util.HexFormat;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Settles which controller a run is on when broadcasters disagree, by asking the agents. A
 * broadcaster claims the run if more of them run its controller than the other one.
 */
final class ControllerPoll implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ControllerPoll.class);
  private static final int TICK_MILLIS = 200;
  private static final int TICKS_BETWEEN_POLLS = 25;

  private final Broadcaster broadcaster;
  private final RollCall agents;
  private final PeriodicTask periodicTask;
  private int ticksToWait;

  ControllerPoll(Broadcaster broadcaster, Transport transport) {
    this.broadcaster = broadcaster;
    this.agents = new RollCall(transport);
    this.periodicTask = new PeriodicTask("formiga-controller-poll", TICK_MILLIS, this::tick);
  }

  @Override
  public void close() {
    periodicTask.close();
  }

  private void tick() {
    long own = broadcaster.digest();
    long other = broadcaster.otherDigest();
    if (own == other) ticksToWait = 0;
    if (own == other || ticksToWait-- > 0) return;
    ticksToWait = TICKS_BETWEEN_POLLS;
    try {
      var answers = agents.poll();
      long forOwn =
          answers.agents(connection -> names(own, connection.report().vitals().controller()));
      long forOther =
          answers.agents(connection -> names(other, connection.report().vitals().controller()));
      if (forOwn <= forOther) return;
      LOG.info("{} agents run this controller, and {} run the other one.", forOwn, forOther);
      broadcaster.claimRun(own, other);
    } catch (IOException e) {
      LOG.debug("The agents could not be asked for their controller: {}", e.getMessage());
    }
  }

  /** Whether a {@link dev.formiga.runtime.wire.Frame#prefix} names a digest. */
  private static boolean names(long prefix, String digest) {
    return digest.startsWith(HexFormat.of().toHexDigits(prefix));
  }
}
