package dev.formiga.cli.release;

import dev.formiga.agent.Agents;
import dev.formiga.agent.link.Link;
import dev.formiga.agent.release.ReceiverHost;
import dev.formiga.agent.release.TrustedKey;
import dev.formiga.agent.release.UpdateStatus;
import dev.formiga.agent.release.Updates;
import dev.formiga.agent.status.Reporting;
import dev.formiga.agent.status.Vitals;
import dev.formiga.control.io.InputException;
import dev.formiga.fleet.gateway.Gateway;
import dev.formiga.fleet.metrics.MetricRegistry;
import dev.formiga.fleet.metrics.Metrics;
import dev.formiga.runtime.Controller;
import java.io.IOException;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A mixin that gives agents their releases, reports and metrics. */
public final class AgentReleaseOptions extends ReleaseOptions {
  /**
   * Starts to take releases, report and serve metrics. Call it before the agents start. {@code
   * check} is as for {@link ReceiverHost}.
   */
  public void start(
      Link link,
      String id,
      Agents agents,
      BooleanSupplier consumerStalled,
      Consumer<Controller> check)
      throws IOException {
    if (!takesReleases() && state != null) {
      throw new InputException(
          "--state", "no key is trusted, so no release would be kept or run", "Add --trust");
    }
    Supplier<UpdateStatus> updateStatus = followReleases(link, id, agents, check);
    Reporting reporting =
        closeLater(new Reporting(link, id, () -> Vitals.of(agents), updateStatus));
    serveMetrics(
        () -> Metrics.of(link, agents, updateStatus, reporting::hasClash, consumerStalled));
  }

  /** Does the same for a gateway's agents, whose reports and metrics also count its devices. */
  public void start(
      Link link, String id, Agents agents, Gateway gateway, Consumer<Controller> check)
      throws IOException {
    Supplier<UpdateStatus> releases = followReleases(link, id, agents, check);
    Supplier<UpdateStatus> updateStatus = () -> releases.get().orProblem(gateway.problem());
    Supplier<Vitals> vitals = () -> Vitals.of(agents).withDevices(gateway.counts());
    Reporting reporting = closeLater(new Reporting(link, id, vitals, updateStatus));
    serveMetrics(
        () -> {
          MetricRegistry registry =
              Metrics.of(link, agents, updateStatus, reporting::hasClash, () -> false);
          Metrics.add(registry, gateway);
          return registry;
        });
  }

  private Supplier<UpdateStatus> followReleases(
      Link link, String id, Agents agents, Consumer<Controller> check) throws IOException {
    List<TrustedKey> keys = keys();
    if (keys.isEmpty()) return () -> UpdateStatus.NONE;
    if (state == null) {
      throw new InputException(
          "--trust",
          "after a restart, an agent with no state folder could be given an old release",
          "Add --state DIR");
    }
    ReceiverHost host = new ReceiverHost(agents.receiver(), check, System::nanoTime);
    return closeLater(new Updates(link.options(), id, keys, state, host))::standing;
  }
}
