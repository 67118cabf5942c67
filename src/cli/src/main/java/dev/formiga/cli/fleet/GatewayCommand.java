package dev.formiga.cli.fleet;

import dev.formiga.agent.Agents;
import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.LinkOptions;
import dev.formiga.cli.options.ConnectionOptions;
import dev.formiga.cli.options.DeviceBrokerOptions;
import dev.formiga.cli.release.AgentReleaseOptions;
import dev.formiga.control.internal.input.Numbers;
import dev.formiga.control.io.InputException;
import dev.formiga.control.wiring.Wiring;
import dev.formiga.control.yaml.WiringReader;
import dev.formiga.fleet.gateway.DeviceStore;
import dev.formiga.fleet.gateway.Gateway;
import dev.formiga.fleet.gateway.MeterRelay;
import dev.formiga.fleet.gateway.TopicRouter;
import dev.formiga.fleet.node.RunStore;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Receiver;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    description =
        "Runs agents for devices that speak their own MQTT, and passes on a meter's readings.",
    footer = "  formiga gateway wiring.yaml --controller fridges.fpc --fleet shops")
final class GatewayCommand implements Callable<Integer> {
  private static final long POLL_MILLIS = 100;
  private static final long LAST_COMMANDS_NANOS = 4_000_000_000L;

  @SuppressWarnings("NullAway.Init")
  @Spec
  private CommandSpec command;

  @SuppressWarnings("NullAway.Init")
  @Parameters(paramLabel = "WIRING.yaml", description = "The devices' topics and payloads.")
  private Path wiringFile;

  @Option(
      names = "--controller",
      paramLabel = "FILE.fpc",
      description = "The controller. With none, it takes releases if given --trust.")
  private @Nullable Path controllerFile;

  @Option(
      names = "--id",
      paramLabel = "ID",
      description =
          "Its name in status. Default: the user name, the certificate's name, or a random one.")
  private @Nullable String givenId;

  @Mixin private final AgentOptions agentOptions = new AgentOptions();
  @Mixin private final AgentReleaseOptions releases = new AgentReleaseOptions();
  @Mixin private final ConnectionOptions connection = new ConnectionOptions();
  @Mixin private final DeviceBrokerOptions deviceBroker = new DeviceBrokerOptions();

  @Override
  public Integer call() throws IOException {
    Wiring wiring = WiringReader.read(wiringFile);
    MeterRelay meter = new MeterRelay(wiring.meter());
    LinkOptions fleet = connection.options();
    LinkOptions devices = deviceBroker.options(connection);
    if (!wiring.ids().isEmpty() && controllerFile == null && !releases.takesReleases())
      throw new InputException(
          "--controller", "the devices need a law", "Add it, or --trust to take releases");
    Receiver receiver = agentOptions.receiver(controllerFile, releases.takesReleases());
    // The devices have a connection of their own, so that their messages never delay a frame.
    try (Lifetime lifetime = new Lifetime();
        DeviceLink bus = new DeviceLink(devices);
        Link link = Link.open(fleet)) {
      TopicRouter router = new TopicRouter();
      meter.listen(router, bus, link, InstantSource.system());
      if (!wiring.ids().isEmpty()) return serve(wiring, receiver, link, bus, router, lifetime);
      router.subscribe(bus);
      lifetime.await();
      return 0;
    }
  }

  @SuppressWarnings("try") // The probes work by being open.
  private int serve(
      Wiring wiring,
      Receiver receiver,
      Link link,
      DeviceLink bus,
      TopicRouter router,
      Lifetime lifetime)
      throws IOException {
    Path folder = releases.state != null ? releases.state : RunStore.userFolder();
    DeviceStore store = new DeviceStore(folder, link.fleet(), wiringFile, InstantSource.system());
    Gateway gateway = new Gateway(wiring, receiver, bus, System::nanoTime, store.load());
    boolean failed = false;
    try (releases;
        Closeable probes = gateway.startProbes();
        Agents agents = new Agents(link, receiver)) {
      gateway.attach(
          (id, sensor, actuator) -> agents.add(sensor, actuator, agentOptions.random(id)), router);
      releases.start(link, connection.id(givenId), agents, gateway, next -> check(gateway, next));
      router.subscribe(bus);
      agents.start();
      while (!failed && lifetime.continuesAfter(POLL_MILLIS)) {
        gateway.poll();
        store.saveIfDue(gateway);
        failed = !agents.isAlive();
      }
    }
    sendTheRest(gateway);
    store.save(gateway);
    long unsent = gateway.unsent();
    if (unsent > 0) {
      String count = Numbers.count(unsent, "device");
      command.commandLine().getErr().println("The safe action could not be sent to " + count + ".");
    }
    return failed || unsent > 0 ? ExitCode.SOFTWARE : 0;
  }

  /** The safe actions of many devices may not all fit the link at once. */
  private static void sendTheRest(Gateway gateway) {
    long end = System.nanoTime() + LAST_COMMANDS_NANOS;
    while (gateway.unsent() > 0 && System.nanoTime() - end < 0) {
      LockSupport.parkNanos(POLL_MILLIS * 1_000_000);
      gateway.poll();
    }
  }

  private void check(Gateway gateway, Controller release) {
    agentOptions.checkRelease(release);
    gateway.prepare(release);
  }
}
