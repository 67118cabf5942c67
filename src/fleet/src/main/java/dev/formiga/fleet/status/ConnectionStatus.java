package dev.formiga.fleet.status;

import dev.formiga.agent.status.StatusReport;

/** A connection that answered: its id, and what it said. */
public record ConnectionStatus(String id, StatusReport report) {
  /** The agents on the connection. */
  public int agents() {
    return report.vitals().agents();
  }

  /** The class of its agents, or an empty text if they have none. */
  public String agentClass() {
    return report.vitals().agentClass();
  }

  /** Whether it is a broadcaster, which has no agents. */
  public boolean isBroadcaster() {
    return agents() == 0;
  }

  /** Whether it takes the releases of a key. */
  public boolean trusts(String keyId) {
    return report.updateStatus().keys().contains(keyId);
  }

  /** Whether it runs a controller now. */
  public boolean runs(String digest) {
    return report.vitals().controller().equals(digest);
  }

  /** The digest of a controller that it holds ready and does not run yet, or an empty text. */
  public String staged() {
    return runs(report.updateStatus().holds()) ? "" : report.updateStatus().holds();
  }
}
