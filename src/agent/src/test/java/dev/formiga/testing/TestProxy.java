package dev.formiga.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** A TCP proxy on loopback that delays both directions, and hangs up if its target is down. */
public final class TestProxy implements AutoCloseable {
  private static final byte[] PINGRESP = {(byte) 0xD0, 0};

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> clients = new CopyOnWriteArrayList<>();
  private final ExecutorService readers = Executors.newCachedThreadPool();
  private final ScheduledExecutorService writer = Executors.newSingleThreadScheduledExecutor();
  private final AtomicBoolean dropsPingAnswer = new AtomicBoolean();
  private final Duration delay;

  public TestProxy(int target, Duration delay) throws IOException {
    this.delay = delay;
    inBackground(
        () -> {
          while (true) {
            Socket client = listener.accept();
            clients.add(client);
            inBackground(() -> serve(client, target));
          }
        });
  }

  public String url() {
    return "tcp://127.0.0.1:" + listener.getLocalPort();
  }

  /** How many connections it has accepted. */
  public int connections() {
    return clients.size();
  }

  /** Drops the next answer to a ping that comes by itself, as an overloaded broker may. */
  public void dropPingAnswer() {
    dropsPingAnswer.set(true);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket client : clients) client.close();
    readers.shutdownNow();
    writer.shutdownNow();
  }

  private void inBackground(Callable<Void> task) {
    var unused = readers.submit(task);
  }

  private Void serve(Socket client, int target) throws IOException {
    try (client;
        Socket server = new Socket(InetAddress.getLoopbackAddress(), target)) {
      inBackground(() -> copy(server, client));
      return copy(client, server);
    }
  }

  private Void copy(Socket from, Socket to) throws IOException {
    byte[] buffer = new byte[1 << 16];
    for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
      byte[] bytes = Arrays.copyOf(buffer, count);
      if (Arrays.equals(bytes, PINGRESP) && dropsPingAnswer.getAndSet(false)) continue;
      Callable<Void> write =
          () -> {
            to.getOutputStream().write(bytes);
            return null;
          };
      var unused = writer.schedule(write, delay.toNanos(), TimeUnit.NANOSECONDS);
    }
    return null;
  }
}
