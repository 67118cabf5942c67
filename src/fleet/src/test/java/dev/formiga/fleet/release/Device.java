package dev.formiga.fleet.release;

import dev.formiga.agent.release.ReceiverHost;
import dev.formiga.agent.release.TrustedKey;
import dev.formiga.agent.release.Updater;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.FrameVerdict;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** One life of an agent's process, in virtual time. */
final class Device implements AutoCloseable {
  static final String FLEET = "ward";

  final Receiver receiver;
  final Updater updater;
  Consumer<Controller> check = controller -> {};
  private long now;
  private int sequence;

  Device(Path state, TrustedKey... keys) throws IOException {
    this("a1", state, keys);
  }

  Device(String id, Path state, TrustedKey... keys) throws IOException {
    receiver = new Receiver(null, () -> now, Duration.ZERO);
    ReceiverHost host = new ReceiverHost(receiver, c -> check.accept(c), () -> now);
    updater = new Updater(FLEET, id, List.of(keys), state, host);
  }

  /** The digest in use, or an empty text. */
  String runs() {
    return receiver.controller() == null ? "" : receiver.controller().digest();
  }

  /** Lets time pass with no frames, and returns what it then runs. */
  String afterSilence() {
    now += 5_000_000_000L;
    sequence += 50;
    updater.poll();
    return runs();
  }

  FrameVerdict hearFrameFor(String digest) {
    now += 100_000_000;
    Frame frame = new Frame().from(1, 1, 1).at(++sequence, sequence, 100_000_000);
    frame.meantFor(Frame.prefix(digest)).putNothing(Frame.Kind.CLOCK);
    FrameVerdict verdict = receiver.receive(frame.encode(), false);
    updater.poll();
    return verdict;
  }

  /** It writes nothing on closing, so this is also what a kill leaves. */
  @Override
  public void close() throws IOException {
    updater.close();
  }
}
