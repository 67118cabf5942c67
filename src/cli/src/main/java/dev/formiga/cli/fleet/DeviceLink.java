package dev.formiga.cli.fleet;

import dev.formiga.agent.link.LinkOptions;
import dev.formiga.agent.mqtt.MqttTransport;
import dev.formiga.agent.transport.Transport;
import dev.formiga.fleet.gateway.DeviceBus;

/**
 * A connection to the devices' broker. Commands go at QoS 0 and are not retained, so that no broker
 * keeps one for a device that returns much later. The devices of a simulated fleet have their
 * topics below that fleet's own, where no real device hears them.
 */
final class DeviceLink implements DeviceBus, AutoCloseable {
  private final MqttTransport mqtt;

  /** Starts to connect, and returns at once. */
  DeviceLink(LinkOptions options) {
    LinkOptions.Login login = options.login();
    mqtt =
        new MqttTransport(
            options.simulated() ? options.prefix() + "devices/" : "",
            options.brokers(),
            options.tls(),
            login == null ? null : login.username(),
            login == null ? null : login.password());
    mqtt.start();
  }

  @Override
  public void subscribe(String filter, Transport.Handler handler) {
    var unused = mqtt.subscribe(filter, handler);
  }

  @Override
  public boolean send(String topic, byte[] message) {
    return mqtt.isClear() && mqtt.send(topic, message);
  }

  @Override
  public long roundTrip() {
    return mqtt.roundTrip();
  }

  @Override
  public long maxDelay() {
    return mqtt.maxDelay();
  }

  @Override
  public void probe() {
    mqtt.probe();
  }

  @Override
  public boolean isConnected() {
    return mqtt.isConnected();
  }

  @Override
  public void onConnect(Runnable task) {
    mqtt.addListener(task::run);
  }

  /** Disconnects for good, after a short wait for the commands that are still to be sent. */
  @Override
  public void close() {
    mqtt.close();
  }
}
