package dev.formiga.agent.mqtt;

import org.eclipse.paho.client.mqttv3.MqttAsyncClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.MqttMessage;
import org.eclipse.paho.client.mqttv3.MqttPingSender;
import org.eclipse.paho.client.mqttv3.MqttToken;
import org.eclipse.paho.client.mqttv3.internal.ClientComms;
import org.eclipse.paho.client.mqttv3.internal.NetworkModule;
import org.eclipse.paho.client.mqttv3.internal.wire.MqttAck;
import org.eclipse.paho.client.mqttv3.internal.wire.MqttPingReq;
import org.eclipse.paho.client.mqttv3.internal.wire.MqttPublish;
import org.eclipse.paho.client.mqttv3.internal.wire.MqttWireMessage;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;

/**
 * Paho's client on a {@link BrokerSocket}. The probes of a {@link SendQueue} replace its
 * keep-alive.
 */
final class PahoClient extends MqttAsyncClient implements SendQueue.PacketWriter {
  private final BrokerSocket socket;

  PahoClient(String id, BrokerSocket socket) throws MqttException {
    super("tcp://unused", id, new MemoryPersistence(), new NoTimer(socket));
    this.socket = socket;
  }

  @Override
  protected NetworkModule[] createNetworkModules(String url, MqttConnectOptions options) {
    return new NetworkModule[] {socket};
  }

  @Override
  public void publish(String topic, byte[] message) {
    MqttMessage atMostOnce = new MqttMessage(message);
    atMostOnce.setQos(0);
    write(new MqttPublish(topic, atMostOnce));
  }

  @Override
  public void ping() {
    write(new MqttPingReq());
  }

  private void write(MqttWireMessage packet) {
    try {
      comms.sendNoWait(new Untracked(packet), new MqttToken(getClientId()));
    } catch (MqttException expected) {
      // The connection has ended, which its session is about to learn.
    }
  }

  /**
   * A packet that Paho takes for an acknowledgement. Paho writes those in order, and keeps no
   * record of them. It would let a ping that it knew of overtake the messages that it should
   * confirm.
   */
  private static final class Untracked extends MqttAck {
    private final MqttWireMessage packet;

    Untracked(MqttWireMessage packet) {
      super(packet.getType());
      this.packet = packet;
    }

    @Override
    public byte[] getHeader() throws MqttException {
      return packet.getHeader();
    }

    @Override
    public byte[] getPayload() throws MqttException {
      return packet.getPayload();
    }

    @Override
    protected byte[] getVariableHeader() {
      throw new UnsupportedOperationException("it is part of the packet's own header");
    }
  }

  /** Turns off Paho's keep-alive, and saves its timer thread. */
  private record NoTimer(BrokerSocket socket) implements MqttPingSender {
    @Override
    public void init(ClientComms comms) {}

    @Override
    public void start() {}

    /** Paho calls this just after it has signalled its writing thread to stop. */
    @Override
    public void stop() {
      socket.releaseWriter();
    }

    @Override
    public void schedule(long delay) {}
  }
}
